#include "solver/particles/motion_kernels.h"

#include "platform/base/loop.h"
#include "platform/base/random.h"

/* A particle that bounces more often in one step comes to rest on the wall. */
enum { MOST_BOUNCES = 32 };

POINTWISE void scatter_at(const Scattering *scattering, Index at)
{
    const uint64_t key = random_key(random_key(scattering->key, scattering->first + at.j), at.k);
    const double margin = at.k == X ? scattering->radius : 0;
    scattering->position[at.j * (last_axis(&scattering->grid) + 1) + at.k] =
        margin + (scattering->grid.length[at.k] - 2 * margin) * random_uniform(key);
}

POINTWISE void move_stuck_at(const Resizing *resizing, Index at)
{
    double *x = resizing->position + at.j * resizing->dimensions;
    if (at.k == X && is_at_wall(resizing->was, *x))
        *x = *x <= resizing->was.least ? resizing->is.least : resizing->is.most;
}

/* Returns what the stage adds to the integral. */
POINTWISE double increment(const Carrying *carrying, Index at)
{
    const int64_t i = at.j * carrying->dimensions + at.k;
    const double rate = (carrying->is_first ? 0 : carrying->rate[i]) + carrying->fluid_velocity[i];
    carrying->rate[i] =
        carrying->carry * (carrying->carries_all ? rate : carrying->fluid_velocity[i]);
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

POINTWISE bool is_outside(Gap gap, double x)
{
    return x < gap.least || x > gap.most;
}

POINTWISE double nearest_in(Gap gap, double x)
{
    return x < gap.least ? gap.least : x > gap.most ? gap.most : x;
}

/* Suction holds a tracer on the wall. Only a step's error takes one through a sealed wall, and
 * that one is mirrored, since it would never leave the wall itself. */
POINTWISE double kept_in_gap(const Carrying *carrying, double x)
{
    const double wall = nearest_in(carrying->gap, x);
    return carrying->is_sealed[x > wall] ? nearest_in(carrying->gap, 2 * wall - x) : wall;
}

POINTWISE void carry_at(const Carrying *carrying, Index at)
{
    const int64_t i = at.j * carrying->dimensions + at.k;
    const double next = carrying->integral[i] + increment(carrying, at);
    carrying->integral[i] =
        at.k == X && is_outside(carrying->gap, next) ? kept_in_gap(carrying, next) : next;
}

/* Adds the stage to the integral, and returns what has acted since the step's start. */
POINTWISE Causes gather_causes(const Dragging *dragging, Index at)
{
    const Carrying *carrying = &dragging->carrying;
    const int64_t i = at.j * carrying->dimensions + at.k;
    if (carrying->is_first) {
        dragging->origin[i] = dragging->position[i];
        carrying->integral[i] = 0;
    }
    carrying->integral[i] += increment(carrying, at);
    const double mean = carrying->integral[i] / dragging->elapsed;
    const Causes causes = {dragging->velocity[i], mean,
                           dragging->lever * (carrying->fluid_velocity[i] - mean),
                           dragging->gravity[at.k]};
    return causes;
}

POINTWISE void store_motion(const Dragging *dragging, int64_t i, Motion motion)
{
    dragging->position[i] = motion.position;
    if (dragging->is_last)
        dragging->velocity[i] = motion.velocity;
}

POINTWISE void drag_at(const Dragging *dragging, Index at)
{
    const int64_t i = at.j * dragging->carrying.dimensions + at.k;
    const Causes causes = gather_causes(dragging, at);
    store_motion(dragging, i, respond(&dragging->response, &causes, dragging->origin[i]));
}

/* ---- Heavy particles between walls ---- */

/* A motion at some time after the step's start. */
typedef struct {
    Motion motion;
    double time;
} Instant;

/* From an instant to a later time, as if there were no walls. */
POINTWISE Instant glide(const Dragging *dragging, const Causes *whole, Instant from, double time)
{
    const double slope = whole->rise / dragging->time;
    const Causes part = {from.motion.velocity,
                         whole->mean + slope * (from.time + time - dragging->time) / 2,
                         slope * (time - from.time), whole->gravity};
    const Response response = response_over(time - from.time, dragging->response_time);
    const Instant instant = {respond(&response, &part, from.motion.position), time};
    return instant;
}

/* Where the path from an instant to one beyond the wall meets it: Newton's method, in a bracket. */
POINTWISE Instant find_impact(const Dragging *dragging, const Causes *causes, Instant from,
                              Instant guess)
{
    const Gap gap = dragging->carrying.gap;
    const double wall = nearest_in(gap, guess.motion.position);
    const double beyond = guess.motion.position - wall;
    double early = from.time;
    double late = guess.time;
    for (int i = 0; i < 64; i++) {
        const double miss = guess.motion.position - wall;
        if (miss * beyond > 0)
            late = guess.time;
        else
            early = guess.time;
        const double change = miss / guess.motion.velocity;
        const bool approaches = guess.motion.velocity * beyond > 0;
        if (fmin(approaches ? fabs(change) : INFINITY, late - early) < 1e-11 * dragging->time)
            break;
        const double time = guess.time - change;
        guess =
            glide(dragging, causes, from, time > early && time < late ? time : (early + late) / 2);
    }
    guess.motion.position = wall;
    return guess;
}

/* The motion along x at the stage's end, or at the earlier time at which it sticks. */
POINTWISE Instant cross_gap(const Dragging *dragging, const Causes *causes, double origin)
{
    const Gap gap = dragging->carrying.gap;
    Instant from = {{nearest_in(gap, origin), causes->start}, 0};
    if (dragging->sticks && is_at_wall(gap, origin))
        return from;
    Instant to = {respond(&dragging->response, causes, from.motion.position), dragging->time};
    for (int bounces = 0; is_outside(gap, to.motion.position); bounces++) {
        const Motion at_rest = {nearest_in(gap, to.motion.position), 0};
        if (bounces == MOST_BOUNCES ||
            (from.motion.position == at_rest.position && from.motion.velocity == 0)) {
            to.motion = at_rest;
            break;
        }
        from = find_impact(dragging, causes, from, to);
        if (dragging->sticks)
            return from;
        from.motion.velocity = -from.motion.velocity;
        to = glide(dragging, causes, from, dragging->time);
    }
    return to;
}

POINTWISE void drag_between_walls_at(const Dragging *dragging, Index at)
{
    const int64_t first = at.j * dragging->carrying.dimensions;
    const Causes across = gather_causes(dragging, at);
    Instant end = cross_gap(dragging, &across, dragging->origin[first]);
    const bool is_stuck =
        dragging->sticks && is_at_wall(dragging->carrying.gap, end.motion.position);
    for (at.k = X; at.k < dragging->carrying.dimensions; at.k++) {
        if (at.k != X) {
            const Causes along = gather_causes(dragging, at);
            const Instant start = {{dragging->origin[first + at.k], along.start}, 0};
            end.motion = is_stuck ? glide(dragging, &along, start, end.time).motion
                                  : respond(&dragging->response, &along, start.motion.position);
        }
        end.motion.velocity = is_stuck ? 0 : end.motion.velocity;
        store_motion(dragging, first + at.k, end.motion);
    }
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
LOOP(move_stuck_particles, Resizing, move_stuck_at)
LOOP(carry_particles, Carrying, carry_at)
LOOP(drag_particles, Dragging, drag_at)
LOOP(drag_between_walls, Dragging, drag_between_walls_at)
REDUCTION(sum_path_errors, PathErrors, add_error, 1, 0)
LOOP(add_particle_advection, Advecting, add_advection_at)
