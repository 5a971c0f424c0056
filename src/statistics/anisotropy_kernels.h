/* The gathering behind anisotropy.c. */
#pragma once

#include "equations/shells.h"
#include "flow/flow_kernels.h"

/* Modes whose shells are the rings about z: those of the plane mz = 0, with a width that x and y
 * alone set. */
FORMULA Modes rings_of(Modes modes)
{
    modes.cut[Z] = 0;
    modes.unit[Z] = modes.unit[X];
    return modes;
}

typedef struct {
    ModeFields fields;
    double *sums; /* [ring][mz] */
} RingSquares;

typedef struct {
    /* Over (1, ring, mz). Adds this rank's rows to the sums, one after another. */
    Status (*gather)(const Device *, Index, const RingSquares *);
} AnisotropyKernels;

DECLARE_VARIANTS(AnisotropyKernels, anisotropy_kernels)
