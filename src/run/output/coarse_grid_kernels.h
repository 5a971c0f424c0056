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
/* From a field of the flow. */
DECLARE_LOOP(take_coarse_row, CoarseRow)
/* Into a field of the coarse grid. */
DECLARE_LOOP(put_coarse_row, CoarseRow)
