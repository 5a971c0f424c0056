/* A row of totals: some sums, then some maxima of values that are not negative. */
#pragma once

#include "platform/base/common.h"

POINTWISE double combine(double a, double b, bool is_sum)
{
    return is_sum ? a + b : larger(a, b);
}

/* Combines rows into one, first to last. */
POINTWISE void combine_rows(const double *rows, size_t row_count, int sums, int maxima,
                            double *totals)
{
    const int width = sums + maxima;
    for (int i = 0; i < width; i++)
        totals[i] = 0;
    for (size_t row = 0; row < row_count; row++)
        for (int i = 0; i < width; i++)
            totals[i] = combine(totals[i], rows[row * width + i], i < sums);
}
