/* The middle of some timings. */
#pragma once

#include <stdlib.h>

static inline int by_size(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* Sorts the values. Of two middle ones, it is the smaller. */
static inline double lower_median(double *values, int count)
{
    qsort(values, count, sizeof *values, by_size);
    return values[(count - 1) / 2];
}
