/* A flow's fields and quantities by name, on their way to the grid's points. A call with a Flow is
 * collective, comes between steps, and may use the rate. */
#pragma once

#include "solver/flow/evaluate.h"
#include "solver/flow/names.h"

/* The state's components. */
Names state_names(const Physics *physics);
/* Adds the datasets that a list asks for: `vorticity` is short for its components. */
void add_datasets(Names *datasets, const Physics *physics, const Names *list);
/* Whether a dataset takes a formula, unlike the state, the vorticity and the pressure. Its values
 * are then the user's affair, and need not be finite. */
bool needs_formula(const Physics *physics, const char *dataset);

/* The system that gives some quantities at the points, or one as modes. */
Status compile_at_points(const FlowSettings *settings, const Names *names, System *system);
Status compile_as_modes(const FlowSettings *settings, const char *name, System *system);
/* Leaves a quantity's retained modes in the rate's first field. */
Status evaluate_in_rate(Flow *flow, const char *name);

/* Fields of modes that follow one another, few enough for one plane loop; or one formula. */
typedef struct {
    const void *modes; /* NULL for a formula */
    int count;
    const char *names[MAX_LOOP_FIELDS];
} FieldGroup;

typedef Status (*GroupAction)(void *context, const FieldGroup *group);

/* Acts on groups that have each of the datasets once. */
Status each_field_group(Flow *flow, const Names *datasets, GroupAction act, void *context);
/* Within such an action, shows a callback the group's values on all of this rank's planes. */
Status group_each_plane(Flow *flow, const FieldGroup *group, PlaneCallback callback, void *context);
