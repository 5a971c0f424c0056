/* The loops around a library's Fourier transform that make it a cosine transform. */
#pragma once

#include "platform/base/variants.h"
#include "spectral/pipeline/cosine_pass.h"

/* Some rows of one field, on their way through a buffer: complex [place][row][mz]. */
typedef struct {
    CosinePass pass;
    int field;
    int first_row;
    void *buffer;
    int64_t place_stride;
} CosineRows;

/* Each runs over rows, nx places and mz, but the last over the retained degrees. */
DECLARE_LOOP(cosine_from_series, CosineRows)
DECLARE_LOOP(cosine_to_columns, CosineRows)
DECLARE_LOOP(cosine_from_columns, CosineRows)
DECLARE_LOOP(cosine_to_series, CosineRows)
