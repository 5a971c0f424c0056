#include "solver/fourier/tendency_kernels.h"

#include "platform/base/loop.h"
#include "spectral/equations/buoyancy.h"
#include "spectral/equations/rotation.h"

POINTWISE void add_body_forces_at(const Tendency *work, Index at)
{
    Complex u[3];
    Complex rate[3];
    Complex buoyancy = {0, 0};
    load_vector(&work->modes, work->velocity, at, u);
    load_vector(&work->modes, work->rate, at, rate);
    if (work->buoyancy)
        load_mode(&work->modes, work->buoyancy, at, 1, &buoyancy);
    for (int axis = X; axis <= Z; axis++) {
        rate[axis] = add(rate[axis], coriolis_force(vector_of(work->momentum.rotation), u, axis));
        if (axis == upward_axis(&work->modes.grid))
            rate[axis] = add(rate[axis], buoyancy_force(buoyancy));
    }
    store_vector(&work->modes, work->rate, at, rate);
}

POINTWISE void damp_and_project_at(const Tendency *work, Index at)
{
    const Vector k = wavevector(&work->modes, at);
    const Real damping = (Real)stage_damping(&work->momentum, &work->stage, length_squared(k));
    Complex u[3];
    Complex rate[3];
    load_vector(&work->modes, work->velocity, at, u);
    load_vector(&work->modes, work->rate, at, rate);
    for (int axis = X; axis <= Z; axis++)
        rate[axis] = subtract(rate[axis], scale(damping, u[axis]));
    project(k, rate);
    store_vector(&work->modes, work->rate, at, rate);
}

LOOP(add_body_forces, Tendency, add_body_forces_at)
LOOP(damp_and_project, Tendency, damp_and_project_at)
