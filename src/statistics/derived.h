/* Fields that follow from the state. They are made in the flow's rate, as modes, from its first
 * field on. Every call here is collective. */
#pragma once

#include "flow/flow.h"

/* The derivatives of one field of the state along each axis. */
Status derive_gradient(Flow *flow, int field);
/* In two dimensions, only its component along z. */
Status derive_vorticity(Flow *flow);
/* The p of the momentum equation, with a mean of zero. It includes the magnetic pressure. */
Status derive_pressure(Flow *flow);
/* -u.grad u, less a gradient: flow_advection without the Lorentz force. */
Status derive_self_advection(Flow *flow);

/* What a file may hold beside the state. A set of them has the bit 1 << extra of each. */
typedef enum { EXTRA_VORTICITY, EXTRA_PRESSURE } Extra;
enum { EXTRA_COUNT = EXTRA_PRESSURE + 1 };

/* Fields of modes that follow one another, few enough for one visit. */
typedef struct {
    const void *modes;
    int count;
    const char *names[MAX_VISITED];
} FieldGroup;

/* An extra's names, without its modes, and the call that makes those. */
FieldGroup extra_group(const Physics *physics, int extra);
Status derive_extra(Flow *flow, int extra);

typedef Status (*GroupAction)(void *context, const FieldGroup *group);

/* Acts on the state's fields, and then on each of a set of extras. */
Status each_field_group(Flow *flow, unsigned extras, GroupAction act, void *context);
/* How many fields that is. */
int field_count_with(const Physics *physics, unsigned extras);
