/* The transpose of a tape's steps, in the mean over the grid's points. Every call that returns a
 * status is collective. */
#pragma once

#include "solver/derivatives/backward.h"
#include "solver/derivatives/substeps.h"
#include "solver/derivatives/tape.h"
#include "solver/flow/start.h"

/* Start it with the tapes' flow, and zeros. */
typedef struct {
    Tapes tapes;
    Pool pool;
    Pipeline *pipeline;
    double default_memory;    /* for the tapes */
    void *stages[MAX_STAGES]; /* the states of one step; the last has taped_bytes */
    Flow replay, weighing;
    bool has_end; /* back.state is where the stages that are to be reversed next will end */
    void *saved;  /* if the steps are chosen: the gradient and the force, before a substep */
    Substeps substeps;

    /* These hold the gradients. */
    Backward back;
    double parameters[MAX_PARAMETERS];
} Adjoint;

/* Takes its memory and its kernels, unless it has them. */
Status adjoint_prepare(Adjoint *adjoint, const Linearisation *equations);
void adjoint_close(Adjoint *adjoint);

/* From the gradient at a tape's end to those at its start. The flow stays as it is. */
Status adjoint_pull_back(Adjoint *adjoint, Tape *tape, FieldSource gradient, bool has_parameters);
