#define IN_EVERY_STEP

#include "spectral/pipeline/fold_kernels.h"

#include "platform/base/loop.h"

POINTWISE Complex *in_rows(const FoldCopy *copy, Index at)
{
    const int my = (int)at.k;
    return (Complex *)find_row(&copy->rows, copy->field + (int)at.i, (int)at.j, my / FOLD) +
           my % FOLD;
}

POINTWISE Complex *in_line(const FoldCopy *copy, Index at)
{
    return (Complex *)copy->lines + at.i * copy->field_stride + at.j * copy->pitch + at.k;
}

POINTWISE void unfold_at(const FoldCopy *copy, Index at)
{
    *in_line(copy, at) = at.k <= copy->cut ? *in_rows(copy, at) : complex_of(0, 0);
}

POINTWISE void fold_at(const FoldCopy *copy, Index at)
{
    *in_rows(copy, at) = *in_line(copy, at);
}

LOOP(unfold_lines, FoldCopy, unfold_at)
LOOP(fold_lines, FoldCopy, fold_at)
