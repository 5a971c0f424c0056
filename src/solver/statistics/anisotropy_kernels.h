/* The gathering behind anisotropy.c. */
#pragma once

#include "solver/flow/flow_kernels.h"
#include "spectral/modes/shells.h"

/* Modes whose shells are the rings about z: those of the plane mz = 0, with a width that x and y
 * alone set. */
POINTWISE Modes rings_of(Modes modes)
{
    modes.cut[Z] = 0;
    modes.unit[Z] = modes.unit[X];
    return modes;
}

/* Each row of modes gives a term to each entry of the table [ring][mz]. The terms are added as
 * integers, so their order is of no account. An entry's largest term counts this many units, which
 * leaves the sum as exact as one in double. */
POINTWISE double units_in_largest(const Modes *modes)
{
    return 0x1p63 / modes->count[Y];
}

typedef struct {
    ModeFields fields;
    double *largest;
    uint64_t *units;
} RingSquares;

/* Both are over (1, ring, mz), and take in this rank's rows. */
DECLARE_LOOP(find_largest_in_rings, RingSquares)
DECLARE_LOOP(count_units_in_rings, RingSquares)
