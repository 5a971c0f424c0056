#include "solver/fourier/tendency_kernels.h"

#include "platform/base/loop.h"
#include "spectral/equations/damping.h"

/* laplacian p = div force */
POINTWISE void balance_force_at(const Tendency *work, Index at)
{
    Complex force[3];
    load_vector(&work->modes, work->rate, at, force);
    const Vector k = wavevector(&work->modes, at);
    const Real k2 = length_squared(k);
    const Complex pressure = scale(k2 > 0 ? 1 / k2 : 0, times_minus_i(dot(k, force)));
    store_mode(&work->modes, work->rate, at, 1, &pressure);
}

POINTWISE void damp_and_project_at(const Tendency *work, Index at)
{
    const Vector k = wavevector(&work->modes, at);
    const Real damping = (Real)stage_damping(&work->momentum, &work->stage, k);
    Complex u[3];
    Complex rate[3];
    load_vector(&work->modes, work->velocity, at, u);
    load_vector(&work->modes, work->rate, at, rate);
    for (int axis = X; axis <= Z; axis++)
        rate[axis] = subtract(rate[axis], scale(damping, u[axis]));
    project(k, rate);
    store_vector(&work->modes, work->rate, at, rate);
}

LOOP(balance_force, Tendency, balance_force_at)
LOOP(damp_and_project, Tendency, damp_and_project_at)
