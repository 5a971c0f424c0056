/* The sums behind means.h. A fluctuation is a field less its mean. */
#pragma once

#include "language/compiler/system.h"
#include "solver/flow/flow_kernels.h"

/* Of a vector field v. */
enum {
    VECTOR_SQUARE,
    VECTOR_FLUCTUATION,
    VECTOR_CURL,                /* the curl's square */
    VECTOR_HELICITY,            /* u.curl u, or A.B */
    VELOCITY_LENGTH,            /* the square over |k| */
    VELOCITY_EDDY,              /* the spectral model's dissipation */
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
    SCALAR_EDDY,     /* the square times the spectral model's rate */
    SCALAR_MEAN,
    SCALAR_SUMS
};

typedef struct {
    Modes modes;
    Damping damping;
    Summand hyperviscosity;
    const void *velocity, *fields; /* the latter are the equation's own */
    double eddy_viscosity;
} MeansWork;

DECLARE_REDUCTION(sum_velocity_means, MeansWork)
DECLARE_REDUCTION(sum_magnetic_means, MeansWork)
DECLARE_REDUCTION(sum_scalar_means, MeansWork)
