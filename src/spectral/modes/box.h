/* The modes near k = 0, up to a lower cut than the flow's. Such a box is itself a Modes, in the
 * same order as the flow's, and each of its rows lies on the rank that has that row of the flow. */
#pragma once

#include "spectral/modes/modes.h"

/* No `cut` may be above the flow's. A box is never packed, though it keeps to the flow's sphere. */
POINTWISE Modes modes_box(const Modes *modes, const int cut[3])
{
    Modes box = modes_within(&modes->grid, cut, DOUBLE, 1, 0);
    box.is_packed = false;
    box.plain_pairs = modes->plain_pairs + modes->cut[Y] - cut[Y];
    box.pitch = box.count[Z];
    box.slab_width = modes->slab_width;
    box.rows.count = 0;
    for (Index at = {-modes->rows.first, 0, 0}; at.i < modes->rows.count; at.i++)
        if (is_retained(&box, Y, mode_number(modes, at, Y)))
            ++*(at.i < 0 ? &box.rows.first : &box.rows.count);
    return box;
}

/* Whether `other` retains the mode at a place of `modes`. */
POINTWISE bool is_also_in(const Modes *other, const Modes *modes, Index at)
{
    return is_retained(other, X, mode_number(modes, at, X)) &&
           is_retained(other, Y, mode_number(modes, at, Y)) &&
           is_retained(other, Z, mode_number(modes, at, Z)) &&
           is_in_sphere(other, mode_number(modes, at, X), mode_number(modes, at, Y),
                        mode_number(modes, at, Z));
}

/* Where `other` has it. */
POINTWISE Index place_in(const Modes *other, const Modes *modes, Index at)
{
    return place_of_mode(other, mode_number(modes, at, X), mode_number(modes, at, Y),
                         mode_number(modes, at, Z));
}
