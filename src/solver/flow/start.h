/* Fields at the grid's points, which a flow takes as its state or as a force. Every call with a
 * Flow is collective. Values that are not finite are BAD_INPUT. */
#pragma once

#include "solver/flow/flow.h"
#include "solver/flow/flow_kernels.h"

/* Fills `values`, real [plane][ny][nz] on the device, with one component on some planes. It is
 * called as a PlaneCallback is. */
typedef Status (*FieldReader)(void *context, int field, Slab planes, void *values);

typedef struct {
    unsigned fields; /* bit f: component f is read */
    FieldReader reader;
    void *context;
} FieldSource;

/* Sets the state to the source's retained modes, and the other components to zero. The basis's
 * `project` must follow. */
Status flow_read_state(Flow *flow, FieldSource source, ProjectionLoss removed[MAX_FIELDS]);
/* Both of those. */
Status flow_start_from(Flow *flow, FieldSource source);
Status flow_start_named(Flow *flow, NamedStart start);

/* Replaces the case's force. The flow owns the modulation from here on, even after a failure. */
Status flow_set_force(Flow *flow, FieldSource source, Modulation modulation,
                      ProjectionLoss removed[MAX_FIELDS]);

/* These two are for a caller, between steps, and change nothing if they fail. The first replaces
 * some components, keeps the others, and projects. */
Status flow_set_fields(Flow *flow, FieldSource source);
/* Replaces the force that is added to the case's. With no components there is none. */
Status flow_set_added_force(Flow *flow, FieldSource source);
