/* The modes with low <= |k| <= high. The mean flow, at k = 0, is never among them.
 * They are kept in the smallest box of modes around them. */
#pragma once

#include "spectral/modes/box.h"
#include "spectral/modes/shells.h"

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
POINTWISE bool is_in_band(const Band *band, Index at)
{
    const double k_squared = mode_k_squared(&band->box, at);
    return is_mode(&band->box, at) && k_squared > 0 && k_squared >= band->low_squared &&
           k_squared <= band->high_squared;
}
