/* Fields at the grid's points, which a flow takes as its state or as a force. Every call with a
 * Flow is collective. Values that are not finite are BAD_INPUT. */
#pragma once

#include "solver/flow/flow.h"
#include "solver/flow/flow_kernels.h"
#include "spectral/equations/formulas.h"

/* Fills `values`, real [plane][ny][nz] on the device, with one component on some planes. It is
 * called as a PlaneCallback is. */
typedef Status (*FieldReader)(void *context, int field, Slab planes, void *values);

typedef struct {
    unsigned fields;    /* bit f: component f is read */
    FieldReader reader; /* NULL for source_of_formulas */
    void *context;      /* if this is NULL too, the caller has put the modes in place */
} FieldSource;

/* A formula for each of some components. */
typedef struct {
    const char *section;    /* of a case, for messages */
    const Physics *physics; /* that the names in them refer to */
    const Grid *grid;
    uint64_t noise_key;
    unsigned components;
    Formula of[MAX_FIELDS];
} FieldFormulas;

/* Those of its components that are in a set. They are evaluated on the device, from the state. */
FieldSource source_of_formulas(const FieldFormulas *formulas, unsigned components);

typedef enum { TAYLOR_GREEN, ABC, ORSZAG_TANG } NamedStart;

/* Replaces the source's components of the state by their retained modes. The basis's `project`
 * must follow. */
Status flow_read_state(Flow *flow, FieldSource source, ProjectionLoss removed[MAX_FIELDS]);
/* Both of those, with the other components at zero. */
Status flow_start_from(Flow *flow, FieldSource source);
Status flow_start_named(Flow *flow, NamedStart start);

/* Replaces the case's force. The flow owns the modulation from here on, even after a failure. */
Status flow_set_force(Flow *flow, FieldSource source, Expression *modulation,
                      ProjectionLoss removed[MAX_FIELDS]);

/* These two are for a caller, between steps, and change nothing if they fail. The first replaces
 * some components, keeps the others, and projects. */
Status flow_set_fields(Flow *flow, FieldSource source);
/* Replaces the force that is added to the case's. With no components there is none. */
Status flow_set_added_force(Flow *flow, FieldSource source);
