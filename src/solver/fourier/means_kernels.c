#define IN_EVERY_STEP

#include "solver/fourier/means_kernels.h"

#include "platform/base/loop.h"
#include "spectral/equations/damping.h"

/* What the velocity and the magnetic field have in common. Returns the mode's v.curl v. */
POINTWISE double add_vector(Vector k, const Complex v[3], double weight, double *totals)
{
    const Complex twist[3] = {curl(k, v, X), curl(k, v, Y), curl(k, v, Z)};
    const Complex divergence = dot(k, v);
    const double square = weight * vector_inner(v, v);
    totals[VECTOR_SQUARE] += square;
    totals[VECTOR_FLUCTUATION] += length_squared(k) > 0 ? square : 0;
    totals[VECTOR_CURL] += weight * vector_inner(twist, twist);
    totals[VECTOR_DIVERGENCE] = larger(totals[VECTOR_DIVERGENCE], inner(divergence, divergence));
    return weight * vector_inner(v, twist);
}

POINTWISE void add_velocity(const MeansWork *work, Index at, double *totals)
{
    const Vector k = wavevector(&work->modes, at);
    const double k_squared = length_squared(k);
    Complex u[3];
    load_vector(&work->modes, work->fields, at, u);
    const double square = mode_multiplicity(&work->modes, at) * vector_inner(u, u);
    totals[VECTOR_HELICITY] += add_vector(k, u, mode_multiplicity(&work->modes, at), totals);
    totals[VELOCITY_LENGTH] += k_squared > 0 ? square / sqrt(k_squared) : 0;
    totals[VELOCITY_EDDY] +=
        eddy_damping_rate(&work->damping, work->eddy_viscosity, k_squared) * square;
    if (!work->modes.grid.is_2d)
        return;
    totals[VELOCITY_PALINSTROPHY] += k_squared * k_squared * square;
    totals[VELOCITY_HYPERVISCOUS_CURL] +=
        radial_part(&work->hyperviscosity, k_squared) * k_squared * square;
}

POINTWISE void add_magnetic(const MeansWork *work, Index at, double *totals)
{
    const Vector k = wavevector(&work->modes, at);
    const double k_squared = length_squared(k);
    Complex u[3];
    Complex b[3];
    load_vector(&work->modes, work->velocity, at, u);
    load_vector(&work->modes, work->fields, at, b);
    /* The vector potential is curl B / |k|². */
    const double current_helicity = add_vector(k, b, mode_multiplicity(&work->modes, at), totals);
    totals[VECTOR_HELICITY] += k_squared > 0 ? current_helicity / k_squared : 0;
    totals[MAGNETIC_CROSS] += mode_multiplicity(&work->modes, at) * vector_inner(u, b);
}

POINTWISE void add_scalar(const MeansWork *work, Index at, double *totals)
{
    const double k_squared = length_squared(wavevector(&work->modes, at));
    Complex c;
    load_mode(&work->modes, work->fields, at, 1, &c);
    const double square = mode_multiplicity(&work->modes, at) * inner(c, c);
    totals[SCALAR_SQUARE] += square;
    if (k_squared == 0) {
        totals[SCALAR_MEAN] += c.re;
        return;
    }
    totals[SCALAR_FLUCTUATION] += square;
    totals[SCALAR_GRADIENT] += square * k_squared;
    totals[SCALAR_EDDY] +=
        square * eddy_damping_rate(&work->damping, work->eddy_viscosity, k_squared);
}

REDUCTION(sum_velocity_means, MeansWork, add_velocity, VECTOR_SUMS, 1)
REDUCTION(sum_magnetic_means, MeansWork, add_magnetic, VECTOR_SUMS, 1)
REDUCTION(sum_scalar_means, MeansWork, add_scalar, SCALAR_SUMS, 0)
