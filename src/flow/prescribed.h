/* A force that is given in space, as by a formula or a file, times a function of time.
 *
 * It is kept on the smallest box of modes that holds it, to rounding, and only for the fields that
 * it acts on. A stage's update adds it (see equations/stage.h). Every call is collective. */
#pragma once

#include "flow/start.h"

/* Reads the fields whose bits are set; the rest get no force. They are cut and projected as an
 * initial condition is, and replace any such force before. The flow owns the modulation from here
 * on, even after a failure. The state is left alone. */
Status flow_set_force(Flow *flow, unsigned fields, FieldReader reader, void *context,
                      Modulation modulation, Removed removed[2]);

/* Shortens an automatic step from the present time as far as the force needs. */
Status prescribed_bound_step(const Flow *flow, double *step);

/* Before a stage's update: gives it the force at its time, and adds `share` of the injection to
 * the step's. */
Status prescribed_before_update(Flow *flow, Stage *stage, double share);
