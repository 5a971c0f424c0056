/* The pointwise work behind coarse_grid.h. */
#pragma once

#include "platform/base/variants.h"
#include "spectral/modes/modes.h"

/* One row of the coarse grid's modes, and its like in a field. */
typedef struct {
    Modes coarse;
    int row;      /* counted from this rank's first */
    void *values; /* complex, for every place of the row */
    Modes stored; /* the field's */
    void *fields;
    int field;
} CoarseRow;

/* Both are over (1, place of mx, place in the line). */
typedef struct {
    /* From a field of the flow. */
    Status (*take)(const Device *, Index, const CoarseRow *);
    /* Into a field of the coarse grid. */
    Status (*put)(const Device *, Index, const CoarseRow *);
} CoarseGridKernels;

DECLARE_VARIANTS(CoarseGridKernels, coarse_grid_kernels)
