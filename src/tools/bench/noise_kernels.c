#include "tools/bench/noise_kernels.h"

#include "platform/base/loop.h"
#include "platform/base/random.h"
#include "spectral/modes/vectors.h"

POINTWISE Real signed_uniform(uint64_t key)
{
    return (Real)(2 * random_uniform(key) - 1);
}

POINTWISE Real *point_of(const PointNoise *noise, Index at)
{
    return (Real *)noise->values + (at.i * noise->lines + at.j) * noise->pitch + at.k;
}

POINTWISE Real noise_at_point(const PointNoise *noise, Index at)
{
    return signed_uniform(
        scramble(((noise->first_plane + at.i) * noise->lines + at.j) * noise->pitch + at.k));
}

POINTWISE void fill_point(const PointNoise *noise, Index at)
{
    *point_of(noise, at) = noise_at_point(noise, at);
}

POINTWISE void compare_point(const PointNoise *noise, Index at, double *totals)
{
    const double expected = noise->gain * noise_at_point(noise, at);
    const double error = *point_of(noise, at) - expected;
    totals[POINT_ERROR_SQUARES] += error * error;
    totals[POINT_SQUARES] += expected * expected;
}

/* The key of the mode, or with a sign of -1 of its opposite. */
POINTWISE uint64_t mode_key(const Modes *modes, Index at, int sign)
{
    int64_t number = 0;
    for (int axis = X; axis <= Z; axis++)
        number = number * MAX_SIDE + mode_number(modes, at, axis);
    return scramble((uint64_t)(sign * number));
}

POINTWISE Complex *mode_of(const Spectra *spectra, void *fields, int field, Index at)
{
    return (Complex *)fields + field * spectra->field_stride + spectra_offset(spectra, at);
}

/* Where mz = 0, a mode is the conjugate of its opposite. The mean is zero. */
POINTWISE Complex noise_at_mode(const Modes *modes, int field, Index at)
{
    const int mx = mode_number(modes, at, X);
    const int my = mode_number(modes, at, Y);
    const int leading = at.k != 0 ? 1 : my != 0 ? my : mx;
    const int sign = (leading > 0) - (leading < 0);
    const uint64_t key = random_key(mode_key(modes, at, sign), field);
    const double stored = (double)modes->count[X] * modes->count[Y] * modes->count[Z];
    return scale((Real)(sign * sign / sqrt(stored)),
                 complex_of(signed_uniform(key), (Real)sign * signed_uniform(scramble(key))));
}

POINTWISE void fill_mode(const Spectra *spectra, Index at)
{
    const Modes *modes = &spectra->modes;
    const int components = last_axis(&modes->grid) + 1;
    if (!is_mode(modes, at))
        return;
    for (int vector = 0; vector < spectra->vector_count; vector++) {
        Complex u[3];
        for (int axis = X; axis <= Z; axis++)
            u[axis] = axis < components ? noise_at_mode(modes, components * vector + axis, at)
                                        : complex_of(0, 0);
        project(wavevector(modes, at), u);
        for (int axis = X; axis < components; axis++)
            *mode_of(spectra, spectra->state, components * vector + axis, at) = u[axis];
    }
    for (int field = components * spectra->vector_count; field < spectra->field_count; field++)
        *mode_of(spectra, spectra->state, field, at) = noise_at_mode(modes, field, at);
}

POINTWISE void add_budget(const Spectra *spectra, Index at, double *totals)
{
    for (int field = 0; field < spectra->field_count; field++) {
        const Complex state = *mode_of(spectra, spectra->state, field, at);
        const Complex rate = *mode_of(spectra, spectra->rate, field, at);
        totals[STATE_SQUARES] += mode_multiplicity(&spectra->modes, at) * inner(state, state);
        totals[RATE_SQUARES] += mode_multiplicity(&spectra->modes, at) * inner(rate, rate);
        totals[STATE_TIMES_RATE] += mode_multiplicity(&spectra->modes, at) * inner(state, rate);
    }
}

POINTWISE void add_probes(const Spectra *spectra, Index at, double *totals)
{
    if (!is_mode(&spectra->modes, at))
        return;
    uint64_t signs = mode_key(&spectra->modes, at, 1);
    for (int axis = X; axis <= last_axis(&spectra->modes.grid); axis++) {
        const Complex u = *mode_of(spectra, spectra->state, axis, at);
        for (int probe = 0; probe < PROBES; probe++, signs >>= 2U)
            totals[probe] += (double)(signs & 1U ? u.re : -u.re) + (signs & 2U ? u.im : -u.im);
    }
}

LOOP(fill_point_noise, PointNoise, fill_point)
REDUCTION(compare_point_noise, PointNoise, compare_point, POINT_SUMS, 0)
LOOP(fill_mode_noise, Spectra, fill_mode)
REDUCTION(sum_budget, Spectra, add_budget, BUDGET_SUMS, 0)
REDUCTION(sum_probes, Spectra, add_probes, PROBES, 0)
