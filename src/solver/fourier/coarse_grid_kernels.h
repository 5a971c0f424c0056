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

/* Both are over (1, place of mx, place in the line). The field is the flow's or the coarse grid's.
 */
DECLARE_LOOP(take_coarse_row, CoarseRow)
DECLARE_LOOP(put_coarse_row, CoarseRow)
