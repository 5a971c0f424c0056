#include "solver/statistics/derived_kernels.h"

#include "platform/base/loop.h"
#include "spectral/modes/vectors.h"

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

LOOP(make_gradient, Derivation, gradient_at)
LOOP(make_vorticity, Derivation, vorticity_at)
