/* The modes near k = 0, up to a lower cut than the flow's. Such a box is itself a Modes, in the same
 * order as the flow's, and each of its rows lies on the rank that has that row of the flow. */
#pragma once

#include "equations/modes.h"

/* In three dimensions the box's rows are the flow's first, and then its last, which has my = 0. */
FORMULA Slab rows_in_box(const Modes *modes, int box_rows)
{
    const int end = modes->rows.first + modes->rows.count;
    const int leading = modes->grid.is_2d ? box_rows : box_rows - 1;
    const bool has_last = !modes->grid.is_2d && modes->rows.count > 0 && end == modes->count[Y];
    const int first = MIN(modes->rows.first, leading);
    const Slab rows = {first, MIN(end, leading) + has_last - first};
    return rows;
}

/* No `cut` may be above the flow's. */
FORMULA Modes modes_box(const Modes *modes, const int cut[3])
{
    Modes box = modes_within(&modes->grid, cut, DOUBLE, 1, 0);
    box.pitch = box.count[Z];
    box.slab_width = modes->slab_width;
    box.rows = rows_in_box(modes, box.count[Y]);
    return box;
}

/* Whether `other` retains the mode at a place of `modes`. */
FORMULA bool is_also_in(const Modes *other, const Modes *modes, Index at)
{
    return is_retained(other, X, mode_number(modes, at, X)) &&
           is_retained(other, Y, mode_number(modes, at, Y)) &&
           is_retained(other, Z, mode_number(modes, at, Z));
}

/* Where `other` has it. */
FORMULA Index place_in(const Modes *other, const Modes *modes, Index at)
{
    return place_of_mode(other, mode_number(modes, at, X), mode_number(modes, at, Y),
                         mode_number(modes, at, Z));
}
