/* The loops that fill a round trip's arrays and measure them. */
#pragma once

#include "platform/base/variants.h"

/* A complex number in double, whatever the precision of the arrays. */
typedef struct {
    double re, im;
} Factor;

/* The function a(x) b(y) c(z), as three tables on the device. */
typedef struct {
    const Factor *along[3];
} Separable;

/* Part of a complex [nx][ny][nz] array, and the values that it should have: those of `stored` if
 * there is one, else those of `separable` if it has tables, else noise. */
typedef struct {
    void *values;
    Index first, extent;
    const void *stored; /* laid out like the values */
    Separable separable;
    uint64_t seed;
    double unit;   /* values are multiplied by this before squaring, which could overflow */
    double factor; /* comparing first multiplies the values by this, in place */
} Region;

/* The totals of `measure`: the sum of the values times `separable`, the sum of their squares, and
 * the largest real or imaginary part. */
enum { PROJECTION_RE, PROJECTION_IM, SQUARES, LARGEST_PART, MEASURE_SUMS = LARGEST_PART };
/* The totals of `compare`, over the squares of the differences. */
enum { ERROR_SQUARES, LARGEST_ERROR_SQUARE, COMPARE_SUMS = LARGEST_ERROR_SQUARE };
enum { MOST_TOTALS = MEASURE_SUMS + 1 };

DECLARE_LOOP(fill_region, Region)
DECLARE_REDUCTION(measure_region, Region)
DECLARE_REDUCTION(compare_region, Region)
