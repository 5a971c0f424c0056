#include "solver/particles/motion_kernels.h"

#include "platform/base/loop.h"
#include "platform/base/random.h"

POINTWISE void scatter_at(const Scattering *scattering, Index at)
{
    const uint64_t key = random_key(random_key(scattering->key, scattering->first + at.j), at.k);
    scattering->position[at.j * (last_axis(&scattering->grid) + 1) + at.k] =
        scattering->grid.length[at.k] * random_uniform(key);
}

/* Returns what the stage adds to the integral. */
POINTWISE double increment(const Carrying *carrying, Index at)
{
    const int64_t i = at.j * carrying->dimensions + at.k;
    const double rate = (carrying->is_first ? 0 : carrying->rate[i]) + carrying->fluid_velocity[i];
    carrying->rate[i] = carrying->carry * rate;
    const PathSample *sample = &carrying->sample;
    if (at.j % sample->stride == sample->first) {
        double *error = sample->errors + at.j / sample->stride * carrying->dimensions + at.k;
        *error = (carrying->is_first ? 0 : *error) + carrying->error_weight * rate;
    }
    return carrying->weight * rate;
}

POINTWISE void add_error(const PathErrors *paths, Index at, double *total)
{
    double square = 0;
    for (int axis = X; axis < paths->dimensions; axis++) {
        const double share =
            paths->scales[axis] * paths->sample.errors[at.j * paths->dimensions + axis];
        square += share * share;
    }
    *total += fmin(ceil(square * ERROR_PARTS), MOST_ERROR_PARTS);
}

POINTWISE void carry_at(const Carrying *carrying, Index at)
{
    const int64_t i = at.j * carrying->dimensions + at.k;
    carrying->integral[i] += increment(carrying, at);
}

POINTWISE double respond(const Response *response, const Response *to)
{
    return response->start * to->start + response->mean * to->mean + response->rise * to->rise +
           response->gravity * to->gravity;
}

POINTWISE void drag_at(const Dragging *dragging, Index at)
{
    const Carrying *carrying = &dragging->carrying;
    const int64_t i = at.j * carrying->dimensions + at.k;
    if (carrying->is_first) {
        dragging->origin[i] = dragging->position[i];
        carrying->integral[i] = 0;
    }
    carrying->integral[i] += increment(carrying, at);
    const double mean = carrying->integral[i] / dragging->elapsed;
    const Response causes = {dragging->velocity[i], mean,
                             dragging->lever * (carrying->fluid_velocity[i] - mean),
                             dragging->gravity[at.k]};
    dragging->position[i] = dragging->origin[i] + respond(&dragging->moved, &causes);
    if (dragging->is_last)
        dragging->velocity[i] = respond(&dragging->speed, &causes);
}

POINTWISE void add_advection_at(const Advecting *advecting, Index at)
{
    const int dimensions = advecting->dimensions;
    const int64_t i = at.j * dimensions + at.k;
    for (int axis = X; axis < dimensions; axis++)
        advecting->acceleration[i] += advecting->fluid_velocity[at.j * dimensions + axis] *
                                      advecting->gradient[i * dimensions + axis];
}

LOOP(scatter_particles, Scattering, scatter_at)
LOOP(carry_particles, Carrying, carry_at)
LOOP(drag_particles, Dragging, drag_at)
REDUCTION(sum_path_errors, PathErrors, add_error, 1, 0)
LOOP(add_particle_advection, Advecting, add_advection_at)
