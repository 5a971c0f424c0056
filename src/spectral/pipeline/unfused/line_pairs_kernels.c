#include "spectral/pipeline/unfused/line_pairs_kernels.h"

#include "platform/base/loop.h"

POINTWISE int64_t first_of_pair(const PairCopy *copy, Index at)
{
    return 2 * at.j * copy->pitch + at.k;
}

POINTWISE int64_t second_of_pair(const PairCopy *copy, Index at)
{
    return MIN(2 * at.j + 1, copy->line_count - 1) * copy->pitch + at.k;
}

POINTWISE Complex *pair_of(const PairCopy *copy, Index at)
{
    return (Complex *)copy->pairs + at.j * copy->nz;
}

/* A real line's mode -mz is the conjugate of its mode mz, and its mean is real. */
POINTWISE void join_spectra_at(const PairCopy *copy, Index at)
{
    const Complex a = ((const Complex *)copy->lines)[first_of_pair(copy, at)];
    const Complex b = ((const Complex *)copy->lines)[second_of_pair(copy, at)];
    Complex *pair = pair_of(copy, at);
    if (at.k == 0) {
        pair[0] = complex_of(a.re, b.re);
        return;
    }
    pair[at.k] = add(a, times_i(b));
    pair[copy->nz - at.k] = conjugate(subtract(a, times_i(b)));
}

POINTWISE void part_spectra_at(const PairCopy *copy, Index at)
{
    const Complex *pair = pair_of(copy, at);
    const Complex here = scale((Real)0.5, pair[at.k]);
    const Complex opposite = scale((Real)0.5, conjugate(pair[at.k == 0 ? 0 : copy->nz - at.k]));
    Complex *lines = (Complex *)copy->lines;
    lines[second_of_pair(copy, at)] = times_minus_i(subtract(here, opposite));
    lines[first_of_pair(copy, at)] = add(here, opposite);
}

POINTWISE void zip_points_at(const PairCopy *copy, Index at)
{
    const Real *lines = (const Real *)copy->lines;
    pair_of(copy, at)[at.k] =
        complex_of(lines[first_of_pair(copy, at)], lines[second_of_pair(copy, at)]);
}

POINTWISE void unzip_points_at(const PairCopy *copy, Index at)
{
    const Complex both = pair_of(copy, at)[at.k];
    Real *lines = (Real *)copy->lines;
    lines[second_of_pair(copy, at)] = both.im;
    lines[first_of_pair(copy, at)] = both.re;
}

LOOP(join_spectra, PairCopy, join_spectra_at)
LOOP(part_spectra, PairCopy, part_spectra_at)
LOOP(zip_points, PairCopy, zip_points_at)
LOOP(unzip_points, PairCopy, unzip_points_at)
