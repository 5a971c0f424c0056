/* A flow's fields, and those that follow from them, on their way to the grid's points. A call with
 * a Flow is collective. */
#pragma once

#include "solver/flow/flow.h"

/* What a file may hold beside the state. A set of them has the bit 1 << extra of each. */
typedef enum { EXTRA_VORTICITY, EXTRA_PRESSURE } Extra;
enum { EXTRA_COUNT = EXTRA_PRESSURE + 1 };

/* The word by which a case asks for it. */
const char *extra_word(int extra);

/* Fields of modes that follow one another, few enough for one plane loop. */
typedef struct {
    const void *modes;
    int count;
    const char *names[MAX_LOOP_FIELDS];
} FieldGroup;

/* An extra's names, without its modes, and the call that makes those. */
FieldGroup extra_group(const Physics *physics, int extra);
Status derive_extra(Flow *flow, int extra);

typedef Status (*GroupAction)(void *context, const FieldGroup *group);

/* Acts on the state's fields, and then on each of a set of extras. */
Status each_field_group(Flow *flow, unsigned extras, GroupAction act, void *context);
/* Within such an action, shows a callback the group's values on all of this rank's planes. */
Status group_each_plane(const Flow *flow, const FieldGroup *group, PlaneCallback callback,
                        void *context);
/* How many fields that is. */
int field_count_with(const Physics *physics, unsigned extras);
