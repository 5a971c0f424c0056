/* The y passes of a two-dimensional flow, on either path: between a line's modes in their rows
 * (see equations/modes.h), and the same side by side. */
#pragma once

#include "platform/base/variants.h"
#include "spectral/pipeline/layout.h"

typedef struct {
    Rows rows;
    int field;   /* the first, within the rows */
    void *lines; /* complex [field][plane][pitch] */
    int64_t field_stride;
    int pitch, cut;
} FoldCopy;

/* Both are over (field, plane, my). Unfolding writes zeros past the cut. */
DECLARE_LOOP(unfold_lines, FoldCopy)
DECLARE_LOOP(fold_lines, FoldCopy)
