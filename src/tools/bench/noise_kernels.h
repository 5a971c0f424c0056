/* The loops that make the benchmark's noise, and that measure what became of it. */
#pragma once

#include "platform/base/variants.h"
#include "spectral/modes/modes.h"

/* Real [plane][y][pitch], to be uniform in (-1, 1). */
typedef struct {
    void *values;
    int64_t first_plane, lines, pitch;
    double gain; /* what the values have been multiplied by since */
} PointNoise;

/* The retained modes of some fields: as modes.h stores them, or within complex [nx][ny][nz/2 + 1].
 */
typedef struct {
    Modes modes;
    bool is_full;
    int64_t field_stride;
    int field_count;
    int vector_count; /* the first fields, in vectors, have no divergence */
    void *state, *rate;
} Spectra;

POINTWISE int64_t spectra_offset(const Spectra *spectra, Index at)
{
    const Modes *modes = &spectra->modes;
    if (!spectra->is_full)
        return mode_offset(modes, at);
    const int *n = modes->grid.n;
    const int64_t x = place_of(mode_number(modes, at, X), n[X]);
    return (x * n[Y] + place_of(mode_number(modes, at, Y), n[Y])) * (n[Z] / 2 + 1) + at.k;
}

enum { POINT_ERROR_SQUARES, POINT_SQUARES, POINT_SUMS };
enum { STATE_SQUARES, RATE_SQUARES, STATE_TIMES_RATE, BUDGET_SUMS };
enum { PROBES = 8 };

/* These two are over (plane, y, z). */
DECLARE_LOOP(fill_point_noise, PointNoise)
DECLARE_REDUCTION(compare_point_noise, PointNoise)
/* The rest are over the modes. The state gets a flat spectrum, and values of about 1. */
DECLARE_LOOP(fill_mode_noise, Spectra)
DECLARE_REDUCTION(sum_budget, Spectra)
/* PROBES sums of the velocity's coefficients, each with its own random signs. */
DECLARE_REDUCTION(sum_probes, Spectra)
