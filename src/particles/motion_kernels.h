/* Pointwise work on a rank's particles. Vectors are double [particle][dimensions], and every loop
 * is over (1, particle, axis). */
#pragma once

#include "base/variants.h"

typedef struct {
    Grid grid;
    uint64_t key;
    int64_t first; /* this rank's first particle */
    double *position;
} Scattering;

/* One stage of the flow's scheme, for the integral of the fluid's velocity along a path. */
typedef struct {
    int dimensions;
    bool is_first;
    double weight, carry;
    const double *fluid_velocity;
    double *rate, *integral;
} Carrying;

/* The exact response, over some time, to a fluid velocity that is linear in time. */
typedef struct {
    double start, mean, rise, gravity; /* factors of V(0), u's mean and its change, and g */
} Response;

typedef struct {
    Carrying carrying; /* its integral counts from the step's start, in units of the step */
    double elapsed;    /* the share of the step that will have passed */
    double lever;      /* from u less its mean to its change over that time */
    bool is_last;
    Response moved, speed;
    double gravity[3];
    double *origin, *position, *velocity; /* `velocity` changes only in the last stage */
} Dragging;

typedef struct {
    int dimensions;
    const double *fluid_velocity, *gradient;
    double *acceleration;
} Advecting;

typedef struct {
    Status (*scatter)(const Device *, Index, const Scattering *);
    Status (*carry)(const Device *, Index, const Carrying *);
    Status (*drag)(const Device *, Index, const Dragging *);
    /* Turns du/dt at a fixed point into Du/Dt. */
    Status (*add_advection)(const Device *, Index, const Advecting *);
} MotionKernels;

DECLARE_VARIANTS(MotionKernels, motion_kernels)
