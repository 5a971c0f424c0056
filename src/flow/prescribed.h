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
                      Modulation modulation, Removed removed[MAX_FIELDS]);

/* Likewise replaces the force that a caller adds to the case's. As that may happen at every step,
 * it stays on all modes, and its memory is taken once. Values that are not finite are BAD_INPUT,
 * and change nothing. */
Status flow_set_added_force(Flow *flow, FieldSource source);

/* Shortens an automatic step from the present time as far as the force needs. */
Status prescribed_bound_step(const Flow *flow, const Prescribed *force, double *step);

typedef struct {
    double gain;
    double share; /* of its injection and its size, which are added to the step's */
    void *rate;   /* if not NULL, gain × the force is added to it */
} Feed;

/* For the state that a stage starts from. */
Status prescribed_feed(Flow *flow, const Prescribed *force, Feed feed);
