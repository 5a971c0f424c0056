/* The ends of a periodic flow's stage: the Fourier transforms along x, and the update. */
#pragma once

#include "spectral/pipeline/cosine_x.h"

typedef struct {
    const Setup *setup;
    UnfusedX unfused;
    FusedX fused;
    CosineX cosine;        /* takes their place between walls */
    const XPasses *passes; /* the path's, with its state */
    void *self;
    void *phases; /* a sphere's table of them */
} XSolver;

/* `kernels` is NULL for the unfused path. It is to be closed whatever the status. */
Status x_solver_open(XSolver *solver, const Setup *setup, const FusedKernels *kernels, Pool *pool);
void x_solver_close(XSolver *solver);

/* Gives the setup's `phases` for a sphere's grid that is shifted by some cells. */
Status x_solver_shift(XSolver *solver, const double cells[3], const void **phases);

/* From a state to the stage's inputs in the columns, and from its terms there to the next state. */
Status x_solver_inputs(XSolver *solver, const void *state);
Status x_solver_update(XSolver *solver, const Stage *stage, void *state, void *rate);

/* The same two ways for fields as they are. */
Status x_solver_to_columns(XSolver *solver, const void *fields, int count);
Status x_solver_to_modes(XSolver *solver, void *fields, int count);

/* The mean over the box of a term in the columns, on the rank that has it; on the others 0. */
Status x_solver_mean(const XSolver *solver, int term, double *mean);
