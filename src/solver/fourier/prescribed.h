/* A force that is given in space, as by a formula or a file, times a function of time.
 *
 * It is kept on the smallest box of modes that holds it, to rounding, and only for the fields that
 * it acts on. A stage's update adds it (see equations/stage.h). Every call is collective. */
#pragma once

#include "solver/flow/start.h"

/* A Basis's trim_force. The force keeps its divergence, which belongs to the pressure. `removed`
 * says how much that is. */
Status prescribed_trim(Flow *flow, unsigned components, ProjectionLoss *removed);

typedef struct {
    double gain;
    double share; /* of its injection, which is added to the step's */
    void *rate;   /* if not NULL, gain × the force is added to it */
} Source;

/* For the state that a stage starts from. */
Status prescribed_add_source(Flow *flow, const Prescribed *force, Source source);
