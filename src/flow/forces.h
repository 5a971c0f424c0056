/* All of a flow's forces together, as a step needs them: the case's, on a band or prescribed, and a
 * caller's. Every call that returns a status is collective. */
#pragma once

#include "flow/flow.h"

/* Whether any acts in a step from the present time. */
bool forces_are_on(const Flow *flow);
bool prescribed_is_on(const Flow *flow);
/* `goal`, or the time at which the case's force ends if that comes first. */
double forces_landing(const Flow *flow, double goal);

/* The fastest rate at which a force on a band changes, or changes the flow; 0 without one. */
Status forces_frequency(Flow *flow, double *frequency);
/* Shortens an automatic step as far as the other forces need. `remaining` is the time to its goal.
 */
Status forces_bound_step(const Flow *flow, double remaining, double *step);

/* The second half of a stage, with the forces. It adds `share` of their injection to the step's. */
Status forced_update(Flow *flow, Stage stage, double share);
Status forces_end_step(Flow *flow);

/* Adds them, as they are at the stage's time, to a rate that holds every other term but damping. */
Status forces_add_to_rate(Flow *flow, Stage stage);
