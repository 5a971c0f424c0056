/* The modes with low <= |k| <= high. The mean flow, at k = 0, is never among them.
 *
 * The smallest box of modes around a band is itself a Modes, in the same order as the flow's. Each
 * of its rows lies on the rank that has that row of the flow. */
#pragma once

#include "equations/shells.h"

typedef struct {
    Modes box;
    double low_squared, high_squared;
} Band;

Band band_of(const Modes *modes, const double range[2]);

/* Over all ranks, with k and -k counted apart. */
int64_t band_mode_count(const Band *band);
/* Whether that is 0. It stops at the first mode, and so suits the largest grids. */
bool band_is_empty(const Band *band);

/* `at` is a place in the box. */
FORMULA bool is_in_band(const Band *band, Index at)
{
    const double k_squared = mode_k_squared(&band->box, at);
    return k_squared > 0 && k_squared >= band->low_squared && k_squared <= band->high_squared;
}

/* Where the flow has a mode of the box. */
FORMULA Index place_in_flow(const Band *band, const Modes *modes, Index at)
{
    const Index place = {row_of(modes, mode_number(&band->box, at, Y)) - modes->rows.first,
                         place_of(mode_number(&band->box, at, X), modes->count[X]), at.k};
    return place;
}
