/* Pointwise work on a rank's particles. Vectors are double [particle][dimensions], and every loop
 * is over (1, particle, axis). */
#pragma once

#include "platform/base/variants.h"
#include "solver/particles/drag.h"

/* The range of x in which a family's centres lie. It has no ends in a periodic box. */
typedef struct {
    double least, most;
} Gap;

/* That is all that marks a particle as stuck, in a family that sticks. */
POINTWISE bool is_at_wall(Gap gap, double x)
{
    return x <= gap.least || x >= gap.most;
}

typedef struct {
    Grid grid;
    double radius;
    uint64_t key;
    int64_t first; /* this rank's first particle */
    double *position;
} Scattering;

typedef struct {
    Gap was, is;
    int dimensions;
    double *position;
} Resizing;

/* The particles on which a step's error is estimated: every stride-th, from this rank's first-th.
 */
typedef struct {
    int64_t first, stride, count;
    double *errors; /* on the device, [count][dimensions] */
} PathSample;

typedef struct {
    PathSample sample;
    int dimensions;
    double scales[3]; /* from an error to its share of the tolerance */
} PathErrors;

/* A square of such a share is rounded up to these parts, up to this many. Sums of them are exact,
 * and so the same however the ranks divide them. */
#define ERROR_PARTS 0x1p20
#define MOST_ERROR_PARTS 0x1p40
enum { SAMPLED_PATHS = 4096 };

/* One stage of the flow's scheme, for the integral of the fluid's velocity along a path. */
typedef struct {
    int dimensions;
    bool is_first;
    bool carries_all; /* the earlier stages, as Williamson's schemes do, or only the last */
    double weight, carry;
    Gap gap;
    bool is_sealed[2];
    const double *fluid_velocity;
    double *rate, *integral;
    PathSample sample;
    double error_weight; /* of the stage's increment, in the estimate of the step's error */
} Carrying;

typedef struct {
    Carrying carrying; /* its integral counts from the step's start, in units of the step */
    double elapsed;    /* the share of the step that will have passed */
    double lever;      /* from u less its mean to its change over that time */
    bool is_last, sticks;
    double time, response_time;
    Response response; /* over that time */
    double gravity[3];
    double *origin, *position, *velocity; /* `velocity` changes only in the last stage */
} Dragging;

typedef struct {
    int dimensions;
    const double *fluid_velocity, *gradient;
    double *acceleration;
} Advecting;

DECLARE_LOOP(scatter_particles, Scattering)
DECLARE_LOOP(move_stuck_particles, Resizing)
DECLARE_LOOP(carry_particles, Carrying)
DECLARE_LOOP(drag_particles, Dragging)
/* Over (1, particle, 1). */
DECLARE_LOOP(drag_between_walls, Dragging)
/* Over (1, sample, 1). */
DECLARE_REDUCTION(sum_path_errors, PathErrors)
/* Turns du/dt at a fixed point into Du/Dt. */
DECLARE_LOOP(add_particle_advection, Advecting)
