/* The fields that a flow starts from. */
#pragma once

#include "flow/flow.h"
#include "flow/flow_kernels.h"

Status flow_start_named(Flow *flow, NamedStart start);

/* Fills `values`, real [plane][ny][nz] on the device, with one field on some planes. It is called
 * as a Visitor is. */
typedef Status (*FieldReader)(void *context, int field, Slab planes, void *values);

/* The shares of a field's mean square, from 0 to 1, that a start had to remove. */
typedef struct {
    double unresolved; /* in modes that are not retained */
    double divergent;  /* between walls, all that meeting their conditions changed */
    bool is_all;       /* it was not zero, and only rounding is left */
} Removed;

static inline bool is_rounding(double share, Precision precision)
{
    return fabs(share) < fmax(1e-10, 8 * precision_epsilon(precision));
}

/* Starts from fields in physical space, cut to the retained modes and made divergence-free.
 * `removed` has one for each field, and a vector's is at its first. */
Status flow_start_from(Flow *flow, FieldReader reader, void *context, Removed *removed);

typedef struct {
    unsigned fields; /* bit f: field f is read. The others are zero */
    FieldReader reader;
    void *context;
} FieldSource;

/* The same into the state or the rate. `squares` gets each field's mean square as it was read.
 * It is BAD_INPUT if one is not finite.
 * If `removed` is NULL neither is measured, which spares a GPU a wait for every batch. */
Status flow_read_fields(Flow *flow, FieldSource source, void *fields, double squares[MAX_FIELDS],
                        Removed *removed);

/* Between steps: replaces some fields of the state, and keeps the others. Values that are not
 * finite are BAD_INPUT, and change nothing. */
Status flow_set_fields(Flow *flow, FieldSource source);
