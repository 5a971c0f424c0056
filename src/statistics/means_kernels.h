/* The sums behind means.h. A fluctuation is a field less its mean. */
#pragma once

#include "equations/system.h"
#include "flow/flow_kernels.h"

/* Of a vector field v. */
enum {
    VECTOR_SQUARE,
    VECTOR_FLUCTUATION,
    VECTOR_CURL,           /* the curl's square */
    VECTOR_HELICITY,       /* u.curl u, or A.B */
    VELOCITY_LENGTH,       /* the square over |k| */
    VELOCITY_HYPERVISCOUS, /* its dissipation */
    MAGNETIC_CROSS,
    VECTOR_SUMS,
    VECTOR_DIVERGENCE = VECTOR_SUMS /* a maximum: |k.v|² */
};

/* Of a scalar c. */
enum {
    SCALAR_SQUARE,
    SCALAR_FLUCTUATION,
    SCALAR_GRADIENT, /* its square */
    SCALAR_SOURCE,   /* the fluctuation times the mean gradient's term */
    SCALAR_LIFT,     /* w c, for the buoyancy */
    SCALAR_SUMS
};

typedef struct {
    Modes modes;
    Equation equation;
    const void *velocity, *fields; /* the latter are the equation's own */
} MeansWork;

typedef Status (*MeansKernel)(const Device *, Index, const MeansWork *, double *);

typedef struct {
    MeansKernel sum_velocity, sum_magnetic, sum_scalar;
} MeansKernels;

DECLARE_VARIANTS(MeansKernels, means_kernels)
