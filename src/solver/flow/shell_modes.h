/* What kernels share that gather the modes of a shell. */
#pragma once

#include "spectral/modes/shells.h"
#include "spectral/modes/vectors.h"

/* Re(a.conj(b)), over `count` consecutive fields of each. */
POINTWISE double fields_inner(const Modes *modes, const void *a, const void *b, int count, Index at)
{
    double sum = 0;
    for (int field = 0; field < count; field++) {
        const int64_t offset = field * modes_per_field(modes) + mode_offset(modes, at);
        sum += inner(((const Complex *)a)[offset], ((const Complex *)b)[offset]);
    }
    return sum;
}

/* Along an axis from a mode whose number on it is 0, a shell is one run of modes. This is the run's
 * first number, or one or two before it. */
POINTWISE int64_t start_of_run(const Modes *modes, Index from, int axis, int shell)
{
    const double edge = MAX(shell - 0.5, 0.0) * shell_width(modes);
    const double left = edge * edge - mode_k_squared(modes, from);
    return left > 0 ? (int64_t)(sqrt(left) / modes->unit[axis]) : 0;
}
