#define IN_EVERY_STEP

#include "solver/chebyshev/field_kernels.h"

#include "platform/base/loop.h"
#include "solver/chebyshev/column.h"
#include "solver/flow/noise.h"

/* Noise has no more degrees than this, and wavenumbers up to about this many over the gap. */
enum { NOISE_DEGREES = 8, NOISE_REACH = 12 };

POINTWISE void differentiate_at(const WallFields *work, Index at)
{
    const WallColumn column = column_at(&work->modes, at.j / 2, at.k);
    Wide slope = {0, 0};
    for (int first = top_degree(&column, (int)(at.j % 2)); first >= 0; first -= 2 * AHEAD) {
        Complex above[AHEAD];
        UNROLLED
        for (int i = 0; i < AHEAD; i++)
            above[i] = coefficient(&column, work->from, 0, first - 2 * i + 1);
        UNROLLED
        for (int i = 0; i < AHEAD; i++) {
            const int n = first - 2 * i;
            slope = wide_add(slope, chebyshev_slope(&work->modes, n + 1), widen(above[i]));
            if (n >= 0)
                ((Complex *)work->to)[offset_of(&column, 0, n)] =
                    narrow(wide_scale(n == 0 ? 0.5 : 1, slope));
        }
    }
}

POINTWISE void add_at(const WallFields *work, Index at)
{
    const WallColumn column = column_at(&work->modes, at.i, at.k);
    for (int field = 0; field < work->count; field++) {
        Complex *sum = (Complex *)work->to + offset_of(&column, field, (int)at.j);
        *sum = add(*sum,
                   scale((Real)work->factor, coefficient(&column, work->from, field, (int)at.j)));
    }
}

/* It depends on a mode's numbers and not on its place, so it is the same on every grid and rank. */
POINTWISE void fill_noise_at(const WallFields *work, Index at)
{
    const Modes *modes = &work->modes;
    const WallColumn column = column_at(modes, at.i, at.k);
    bool is_drawn = at.j < NOISE_DEGREES && !column.is_mean;
    uint64_t key = random_key(work->key, at.j);
    for (int axis = Y; axis <= Z; axis++) {
        const int number = mode_number(modes, at, axis);
        const double across = fabs(wavenumber(modes, at, axis)) * modes->grid.length[X];
        is_drawn = is_drawn && (number * number <= 4 || across <= NOISE_REACH * (1 + 1e-9));
        key = random_key(key, number);
    }
    for (int field = 0; field < work->count; field++)
        ((Complex *)work->to)[offset_of(&column, field, (int)at.j)] =
            is_drawn ? complex_normal(random_key(key, field)) : complex_of(0, 0);
}

POINTWISE void vorticity_at(const WallFields *work, Index at)
{
    const WallColumn column = column_at(&work->modes, at.i, at.k);
    const int n = (int)at.j;
    const int n_3d = work->modes.grid.is_2d ? -1 : n;
    const Complex u[3] = {coefficient(&column, work->from, X, n),
                          coefficient(&column, work->from, Y, n),
                          coefficient(&column, work->from, Z, n_3d)};
    const Vector k = along_walls(&column);
    Complex *to = (Complex *)work->to;
    to[offset_of(&column, work->count - 1, n)] =
        add(curl(k, u, Z), coefficient(&column, work->slopes, 0, n));
    if (work->modes.grid.is_2d)
        return;
    to[offset_of(&column, X, n)] = curl(k, u, X);
    to[offset_of(&column, Y, n)] =
        subtract(curl(k, u, Y), coefficient(&column, work->slopes, 1, n));
}

POINTWISE void raise_divergence(const WallFields *work, Index at, double *largest)
{
    const WallColumn column = column_at(&work->modes, at.i, at.k);
    const int n = (int)at.j;
    const Complex u[3] = {complex_of(0, 0), coefficient(&column, work->from, Y, n),
                          coefficient(&column, work->from, Z, work->modes.grid.is_2d ? -1 : n)};
    const Complex divergence =
        add(coefficient(&column, work->slopes, 0, n), times_i(dot(along_walls(&column), u)));
    *largest = larger(*largest, sqrt(inner(divergence, divergence)));
}

POINTWISE Complex pair_value(const WallPair *pair, int field, int64_t plane, Index mode)
{
    return ((const Complex *)column_row(&pair->columns, field, (int)plane, (int)mode.i))[mode.k];
}

POINTWISE void add_pair(const WallPair *pair, Index at, double *sums)
{
    const WallColumn column = column_at(&pair->modes, at.i, at.k);
    if (!column.is_mode)
        return;
    const Index mode = {at.i, 0, at.k};
    const double weight = pair->weights[at.j] * mode_multiplicity(&pair->modes, mode);
    Complex a = pair_value(pair, 0, at.j, mode);
    const Complex b = pair_value(pair, pair->second, at.j, mode);
    a.re -= column.is_mean ? (Real)pair->offset : 0;
    sums[PAIR_AA] += weight * inner(a, a);
    sums[PAIR_ALONG_WALLS] += weight * column.k_squared * inner(a, a);
    sums[PAIR_BB] += weight * inner(b, b);
    sums[PAIR_AB] += weight * inner(a, b);
}

/* Zero for the plane averages, and for another rank's mode. */
POINTWISE double fluctuation_product(const WallPair *pair, int64_t plane, int my, int mz)
{
    const Modes *modes = &pair->modes;
    const Index mode = place_of_mode(modes, 0, my, mz);
    if (mode.i < 0 || mode.i >= modes->rows.count || (my == 0 && mz == 0))
        return 0;
    return mode_multiplicity(modes, mode) *
           inner(pair_value(pair, 0, plane, mode), pair_value(pair, pair->second, plane, mode));
}

POINTWISE void add_y_spectrum_at(const WallPair *pair, Index at)
{
    const Modes *modes = &pair->modes;
    const int my = (int)at.k;
    double sum = 0;
    for (int mz = 0; mz <= modes->cut[Z]; mz++) {
        sum += fluctuation_product(pair, at.j, my, mz);
        if (my > 0 && !modes->grid.is_2d)
            sum += fluctuation_product(pair, at.j, -my, mz);
    }
    pair->spectrum[at.j * (modes->cut[Y] + 1) + my] += sum;
}

POINTWISE void add_z_spectrum_at(const WallPair *pair, Index at)
{
    const Modes *modes = &pair->modes;
    double *sum = &pair->spectrum[at.j * (modes->cut[Z] + 1) + at.k];
    for (int row = 0; row < modes->rows.count; row++)
        *sum += fluctuation_product(pair, at.j, number_in_row(modes, modes->rows.first + row),
                                    (int)at.k);
}

LOOP(differentiate_columns, WallFields, differentiate_at)
LOOP(add_wall_fields, WallFields, add_at)
LOOP(fill_wall_noise, WallFields, fill_noise_at)
LOOP(find_wall_vorticity, WallFields, vorticity_at)
REDUCTION(find_largest_divergence, WallFields, raise_divergence, 0, 1)
REDUCTION(sum_wall_pair, WallPair, add_pair, PAIR_SUMS, 0)
LOOP(add_y_spectrum, WallPair, add_y_spectrum_at)
LOOP(add_z_spectrum, WallPair, add_z_spectrum_at)
