/* The inner product of two runs of fields at one mode. Only kernels include it. */
#pragma once

#include "equations/vectors.h"

/* Re(a.conj(b)), over `count` consecutive fields of each. */
FORMULA double fields_inner(const Modes *modes, const void *a, const void *b, int count, Index at)
{
    double sum = 0;
    for (int field = 0; field < count; field++) {
        const int64_t offset = field * modes_per_field(modes) + mode_offset(modes, at);
        sum += inner(((const Complex *)a)[offset], ((const Complex *)b)[offset]);
    }
    return sum;
}
