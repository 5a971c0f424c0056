/* A caller's arrays, on their way into a flow or out of it. These calls are collective, and all
 * ranks return the same status. */
#pragma once

#include "solver/flow/start.h"

/* This rank's planes. It is not collective. */
Slab flow_slab(const Flow *flow);

/* A field, or any formula that is a number. */
Status fields_get(Flow *flow, const char *formula, void *values);

/* `take` is flow_set_fields or flow_set_added_force. */
Status fields_give(Flow *flow, Status (*take)(Flow *flow, FieldSource source), int count,
                   const char *const *names, const void *const *values);
