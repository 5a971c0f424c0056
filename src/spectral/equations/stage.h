/* One stage of a two-register Runge-Kutta scheme, with diffusion integrated exactly:
 *
 *     rate  += the right-hand side
 *     state  = decay × (state + weight × rate)
 *     rate   = decay × carry × rate,              decay = exp(-damping × duration)
 *
 * Both registers must decay; with the state alone the scheme is of first order. The rate is left
 * ready for the next stage's terms, so a force may simply be added to it between two stages. */
#pragma once

#include "spectral/equations/operands.h"
#include "spectral/modes/modes.h"

typedef struct {
    double time, step; /* that of the state that it starts from, and the whole step's length */
    double weight, duration, carry;
    double eddy_viscosity; /* the spectral model's scale, √(E(kmax) / kmax) */
    bool rate_is_zero;     /* so it need not be read, nor even hold zeros */
    /* If not NULL, the right-hand side gains gain × this. */
    const struct SourceTerms *source;
    double gain;
} Stage;

/* Given terms of the equations, such as a force, on a box of modes (see box.h). */
typedef struct SourceTerms {
    Modes box;
    const void *fields[MAX_EQUATIONS]; /* on the device; NULL for a field that has none */
} SourceTerms;

/* A stage of one equation. */
typedef struct {
    Modes modes;
    Equation equation;
    const Summand *summands; /* the system's, on the device */
    Stage stage;
    double term_scale;  /* 1 / the point count, which the forward transforms leave out */
    void *state, *rate; /* of all fields */
    const void *phases; /* see shift.h */
    Modes source_box;
    const void *sources[3]; /* of the equation's own fields */
} Update;
