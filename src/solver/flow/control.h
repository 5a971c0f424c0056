/* Chooses each step from the error of the one before, and judges a fixed step by the same estimate.
 * docs/method.md has the rules. Choosing is collective, and all ranks come to the same end. */
#pragma once

#include "solver/flow/estimate.h"

/* Sets now.last_step and now.last_cfl, from the largest CFL rate of the state. It is FAILED if that
 * is not finite, or if the step has shrunk to nothing. */
Status control_choose(Flow *flow, double cfl_rate, double until);

/* After the stages of a step that may be taken back. `earlier` is the control from before it, and
 * learns what to try next if the step `is_too_long`. It is FAILED if no step will do. */
Status control_review(const Flow *flow, const StepError *error, double particles,
                      StepControl *earlier, bool *is_too_long);

/* After the step. It is FAILED if the step has ruined the flow. `particles` is their error. */
Status control_judge(Flow *flow, const StepError *error, double particles);

/* `subject` is as "the velocity". It is not collective. */
Status fail_as_not_finite(const Flow *flow, const char *subject);

/* Something has begun that no estimate has seen, so the steps start again from a very short one. */
void control_restart(Flow *flow);

/* A caller has replaced some fields. The next step shortens in proportion to the change. */
void control_note_change(Flow *flow, const Sketches *before, const Sketches *after);
/* The same for anything else that has changed by this share of itself. */
void control_note_shock(Flow *flow, double share);
/* A wall's condition has jumped by this share of its field. */
void control_note_layer(Flow *flow, double share);
