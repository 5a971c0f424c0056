/* When a flow's forces act, and how strongly. */
#pragma once

#include "solver/flow/flow.h"

/* Whether they act in a step from the present time. */
bool band_is_on(const Flow *flow);
bool prescribed_is_on(const Flow *flow);
bool forces_are_on(const Flow *flow);
/* CASE_FORCE or CALLER_FORCE, or NULL if it does not act. */
const Prescribed *given_force(const Flow *flow, int number);

/* Such a force's gain. It is FAILED if that is not finite. */
Status modulation_at(const Prescribed *force, double time, double *gain);
/* The same at a time within the step, whose work notes its size. */
Status force_gain(Flow *flow, const Prescribed *force, double time, double *gain);

/* `goal`, or the time at which the case's force ends if that comes first. */
double forces_landing(const Flow *flow, double goal);
