/* What the host gives a cosine transform between fields of modes and the columns. */
#pragma once

#include "spectral/pipeline/layout.h"

typedef struct {
    Modes modes;
    void *fields;
    Columns columns;
    const void *phases;
    double scale;      /* on the way forward */
    const void *roots; /* of the fused kernels */
} CosinePass;
