#include "solver/fourier/means_kernels.h"

#include "platform/base/loop.h"
#include "spectral/equations/buoyancy.h"
#include "spectral/equations/damping.h"
#include "spectral/equations/scalar.h"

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
    const double hyperviscous = hyperviscous_rate(&work->equation, k_squared);
    totals[VECTOR_HYPERVISCOUS] += hyperviscous * square;
    totals[VELOCITY_HYPOVISCOUS] += hypoviscous_rate(&work->equation, k_squared) * square;
    totals[VELOCITY_EDDY] +=
        eddy_damping_rate(&work->equation, work->eddy_viscosity, k_squared) * square;
    if (!work->modes.grid.is_2d)
        return;
    totals[VELOCITY_PALINSTROPHY] += k_squared * k_squared * square;
    totals[VELOCITY_HYPERVISCOUS_CURL] += hyperviscous * k_squared * square;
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
    totals[VECTOR_HYPERVISCOUS] += hyperviscous_rate(&work->equation, k_squared) *
                                   mode_multiplicity(&work->modes, at) * vector_inner(b, b);
}

POINTWISE void add_scalar(const MeansWork *work, Index at, double *totals)
{
    const Equation *equation = &work->equation;
    const double k_squared = length_squared(wavevector(&work->modes, at));
    const double weight = mode_multiplicity(&work->modes, at);
    const int up = upward_axis(&work->modes.grid);
    Complex c;
    load_mode(&work->modes, work->fields, at, 1, &c);
    /* Only those components of the velocity that count are read. */
    Complex u[3] = {{0, 0}, {0, 0}, {0, 0}};
    for (int axis = X; axis <= Z; axis++)
        if (equation->gradient[axis] != 0 || (axis == up && equation->is_buoyancy))
            u[axis] = ((const Complex *)work->velocity)[axis * modes_per_field(&work->modes) +
                                                        mode_offset(&work->modes, at)];
    totals[SCALAR_SQUARE] += weight * inner(c, c);
    totals[SCALAR_LIFT] += weight * inner(up == Z ? u[Z] : u[Y], c);
    if (k_squared == 0)
        return;
    totals[SCALAR_FLUCTUATION] += weight * inner(c, c);
    totals[SCALAR_GRADIENT] += weight * inner(c, c) * k_squared;
    totals[SCALAR_DAMPED] += weight * inner(c, c) *
                             (hyperviscous_rate(equation, k_squared) +
                              eddy_damping_rate(equation, work->eddy_viscosity, k_squared));
    totals[SCALAR_SOURCE] += weight * inner(c, gradient_source(vector_of(equation->gradient), u));
}

REDUCTION(sum_velocity_means, MeansWork, add_velocity, VECTOR_SUMS, 1)
REDUCTION(sum_magnetic_means, MeansWork, add_magnetic, VECTOR_SUMS, 1)
REDUCTION(sum_scalar_means, MeansWork, add_scalar, SCALAR_SUMS, 0)
