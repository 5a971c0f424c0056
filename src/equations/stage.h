/* One stage of a two-register Runge-Kutta scheme, with diffusion integrated exactly:
 *
 *     rate  += the right-hand side
 *     state  = decay × (state + weight × rate)
 *     rate   = decay × carry × rate,              decay = exp(-damping × duration)
 *
 * Both registers must decay; with the state alone the scheme is of first order. The rate is left
 * ready for the next stage's terms, so a force may simply be added to it between two stages. */
#pragma once

#include "equations/modes.h"
#include "equations/system.h"

typedef struct {
    double time, step; /* that of the state that it starts from, and the whole step's length */
    double weight, duration, carry;
    bool rate_is_zero; /* so it need not be read, nor even hold zeros */
    /* Only sets the rate to the nonlinear terms, less a gradient, and leaves the state alone. */
    bool advection_only;
} Stage;

/* A stage of one equation. */
typedef struct {
    Modes modes;
    Equation equation;
    Stage stage;
    double flux_scale;  /* 1 / the point count, which the forward transforms leave out */
    void *state, *rate; /* of all fields */
} Update;
