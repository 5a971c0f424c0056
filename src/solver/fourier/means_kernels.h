/* The sums behind means.h. A fluctuation is a field less its mean. */
#pragma once

#include "solver/flow/flow_kernels.h"
#include "spectral/equations/system.h"

/* Of a vector field v. */
enum {
    VECTOR_SQUARE,
    VECTOR_FLUCTUATION,
    VECTOR_CURL,         /* the curl's square */
    VECTOR_HELICITY,     /* u.curl u, or A.B */
    VELOCITY_LENGTH,     /* the square over |k| */
    VECTOR_HYPERVISCOUS, /* this and the next two are dissipations */
    VELOCITY_HYPOVISCOUS,
    VELOCITY_EDDY,
    VELOCITY_PALINSTROPHY,      /* in 2D: the square of the vorticity's gradient */
    VELOCITY_HYPERVISCOUS_CURL, /* in 2D: the enstrophy's dissipation */
    MAGNETIC_CROSS,
    VECTOR_SUMS,
    VECTOR_DIVERGENCE = VECTOR_SUMS /* a maximum: |k.v|² */
};

/* Of a scalar c. */
enum {
    SCALAR_SQUARE,
    SCALAR_FLUCTUATION,
    SCALAR_GRADIENT, /* its square */
    SCALAR_DAMPED,   /* the square times the rate of hyperdiffusion and of the spectral model */
    SCALAR_SOURCE,   /* the fluctuation times the mean gradient's term */
    SCALAR_LIFT,     /* w c, for the buoyancy */
    SCALAR_SUMS
};

typedef struct {
    Modes modes;
    Equation equation;
    const void *velocity, *fields; /* the latter are the equation's own */
    double eddy_viscosity;
} MeansWork;

DECLARE_REDUCTION(sum_velocity_means, MeansWork)
DECLARE_REDUCTION(sum_magnetic_means, MeansWork)
DECLARE_REDUCTION(sum_scalar_means, MeansWork)
