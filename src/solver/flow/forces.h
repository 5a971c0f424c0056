/* When a flow's forces act, and what they ask of its step. */
#pragma once

#include "solver/flow/flow.h"

/* Whether they act in a step from the present time. */
bool band_is_on(const Flow *flow);
bool prescribed_is_on(const Flow *flow);
bool forces_are_on(const Flow *flow);
/* CASE_FORCE or CALLER_FORCE, or NULL if it does not act. */
const Prescribed *given_force(const Flow *flow, int number);

/* Such a force's gain at a time within the step, whose work notes its size. */
Status force_gain(Flow *flow, const Prescribed *force, double time, double *gain);

/* `goal`, or the time at which the case's force ends if that comes first. */
double forces_landing(const Flow *flow, double goal);

typedef struct {
    double step;
    bool nears_pulse;                /* or a jump, so the modulation has cut the step */
    bool follows_jump, crosses_jump; /* of the modulation: at the step's start, or within it */
} Lookahead;

/* Collective. Shortens a step for what no estimate of its error would see: the basis's
 * force_frequency, and a pulse or a jump of the modulation. It is FAILED at a pole. */
Status forces_look_ahead(Flow *flow, Lookahead *ahead);
