#include "solver/statistics/derived_kernels.h"

#include "platform/base/loop.h"
#include "spectral/equations/buoyancy.h"
#include "spectral/equations/rotation.h"

POINTWISE void gradient_at(const Derivation *derivation, Index at)
{
    const Modes *modes = &derivation->modes;
    const Vector k = wavevector(modes, at);
    const Complex *field =
        (const Complex *)derivation->state + derivation->field * modes_per_field(modes);
    Complex gradient[3];
    for (int axis = X; axis <= Z; axis++)
        gradient[axis] = times_i(scale(k.at[axis], field[mode_offset(modes, at)]));
    store_vector(modes, derivation->rate, at, gradient);
}

POINTWISE void vorticity_at(const Derivation *derivation, Index at)
{
    const Vector k = wavevector(&derivation->modes, at);
    Complex u[3];
    load_vector(&derivation->modes, derivation->state, at, u);
    const Complex vorticity[3] = {curl(k, u, X), curl(k, u, Y), curl(k, u, Z)};
    if (derivation->modes.grid.is_2d)
        store_mode(&derivation->modes, derivation->rate, at, 1, &vorticity[Z]);
    else
        store_mode(&derivation->modes, derivation->rate, at, 3, vorticity);
}

/* laplacian p = div force. Viscosity and the forcing have no divergence. */
POINTWISE void balance_at(const Derivation *derivation, Index at)
{
    const Modes *modes = &derivation->modes;
    Complex u[3];
    Complex force[3];
    load_vector(modes, derivation->state, at, u);
    load_vector(modes, derivation->rate, at, force);
    for (int axis = X; axis <= Z; axis++)
        force[axis] = add(force[axis], coriolis_force(vector_of(derivation->rotation), u, axis));
    if (derivation->buoyancy) {
        const Complex buoyancy = ((const Complex *)derivation->buoyancy)[mode_offset(modes, at)];
        const int up = upward_axis(&modes->grid);
        force[up] = add(force[up], buoyancy_force(buoyancy));
    }

    const Vector k = wavevector(modes, at);
    const Real k2 = length_squared(k);
    const Complex pressure = scale(k2 > 0 ? 1 / k2 : 0, times_minus_i(dot(k, force)));
    store_mode(modes, derivation->rate, at, 1, &pressure);
}

POINTWISE void add_second_at(const Derivation *derivation, Index at)
{
    if (length_squared(wavevector(&derivation->modes, at)) == 0)
        return;
    Complex fields[2];
    load_mode(&derivation->modes, derivation->rate, at, 2, fields);
    const Complex sum = add(fields[0], scale((Real)derivation->sign, fields[1]));
    store_mode(&derivation->modes, derivation->rate, at, 1, &sum);
}

POINTWISE void square_at(const Squares *squares, Index at)
{
    Real *value = (Real *)squares->values + at.i * squares->plane_points + at.k;
    const Real whole = *value + (Real)squares->mean;
    *value = whole * whole;
}

LOOP(make_gradient, Derivation, gradient_at)
LOOP(make_vorticity, Derivation, vorticity_at)
LOOP(balance_pressure, Derivation, balance_at)
LOOP(add_second_field, Derivation, add_second_at)
LOOP(square_points, Squares, square_at)
