#include "run/roundtrip/roundtrip_kernels.h"

#include "platform/base/loop.h"
#include "platform/base/random.h"

POINTWISE int64_t place_of(const Region *region, Index at)
{
    return (at.i * region->extent.j + at.j) * region->extent.k + at.k;
}

POINTWISE Factor product(Factor a, Factor b)
{
    const Factor ab = {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
    return ab;
}

POINTWISE Factor separable_at(const Region *region, Index at)
{
    const Factor *const *along = region->separable.along;
    return product(product(along[X][region->first.i + at.i], along[Y][region->first.j + at.j]),
                   along[Z][region->first.k + at.k]);
}

/* Both parts are uniform in (-1, 1), and depend on the seed and the global index alone. */
POINTWISE Complex noise_at(const Region *region, Index at)
{
    const uint64_t plane = random_key(region->seed, region->first.i + at.i);
    const uint64_t key = random_key(plane, (region->first.j + at.j) * MAX_SIDE + at.k);
    return complex_of((Real)(2 * random_uniform(key) - 1),
                      (Real)(2 * random_uniform(scramble(key)) - 1));
}

POINTWISE Complex expected_at(const Region *region, Index at)
{
    if (region->stored)
        return ((const Complex *)region->stored)[place_of(region, at)];
    if (!region->separable.along[X])
        return noise_at(region, at);
    const Factor value = separable_at(region, at);
    return complex_of((Real)value.re, (Real)value.im);
}

POINTWISE void fill_value(const Region *region, Index at)
{
    ((Complex *)region->values)[place_of(region, at)] = expected_at(region, at);
}

POINTWISE void measure_value(const Region *region, Index at, double *totals)
{
    const Complex value = ((const Complex *)region->values)[place_of(region, at)];
    const Factor scaled = {region->unit * value.re, region->unit * value.im};
    const Factor term = product(scaled, separable_at(region, at));
    totals[PROJECTION_RE] += term.re;
    totals[PROJECTION_IM] += term.im;
    totals[SQUARES] += scaled.re * scaled.re + scaled.im * scaled.im;
    totals[LARGEST_PART] =
        larger(totals[LARGEST_PART], larger(real_abs(value.re), real_abs(value.im)));
}

POINTWISE void compare_value(const Region *region, Index at, double *totals)
{
    Complex *value = (Complex *)region->values + place_of(region, at);
    *value = scale((Real)region->factor, *value);
    const Complex expected = expected_at(region, at);
    const double re = region->unit * ((double)value->re - expected.re);
    const double im = region->unit * ((double)value->im - expected.im);
    const double square = re * re + im * im;
    totals[ERROR_SQUARES] += square;
    totals[LARGEST_ERROR_SQUARE] = larger(totals[LARGEST_ERROR_SQUARE], square);
}

LOOP(fill_region, Region, fill_value)
REDUCTION(measure_region, Region, measure_value, MEASURE_SUMS, 1)
REDUCTION(compare_region, Region, compare_value, COMPARE_SUMS, 1)
