/* The rates that bound an automatic step. */
#pragma once

#include "equations/modes.h"

#include <math.h>

/* Waves and forces act on the large scales, so they need more than stability. With this, the
 * default CFL number of rk4 gives the fastest wave 21 steps a period. */
enum { WAVE_MARGIN = 4 };

static inline double cells_per_length(const Modes *modes)
{
    return inverse_spacing(modes, X) + inverse_spacing(modes, Y) + inverse_spacing(modes, Z);
}

/* From rest, a force with this <f.f> moves the fluid across two cells or so in 1 / this time. */
static inline double push_frequency(const Modes *modes, double mean_square)
{
    return sqrt(sqrt(mean_square) * cells_per_length(modes)) / 2;
}
