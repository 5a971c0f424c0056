#include "solver/flow/field_groups.h"

Names state_names(const Physics *physics)
{
    Names names = {0};
    for (int field = 0; field < field_count(physics); field++)
        names_add(&names, field_name(physics, field));
    return names;
}

static const Names *vorticity_names(const Physics *physics)
{
    static const Names all = {3, {"vorticity_x", "vorticity_y", "vorticity_z"}};
    static const Names in_2d = {1, {"vorticity_z"}};
    return physics->is_2d ? &in_2d : &all;
}

static const Names PRESSURE = {1, {"pressure"}};

void add_datasets(Names *datasets, const Physics *physics, const Names *list)
{
    for (int i = 0; i < list->count; i++)
        if (strcmp(list->at[i], "vorticity") == 0)
            names_add_all(datasets, vorticity_names(physics));
        else
            names_add(datasets, list->at[i]);
}

bool needs_formula(const Physics *physics, const char *dataset)
{
    const bool is_derived =
        names_have(vorticity_names(physics), dataset) || names_have(&PRESSURE, dataset);
    return field_named(physics, dataset) < 0 && (!is_derived || physics->lacks_velocity);
}

Status compile_at_points(const FlowSettings *settings, const Names *names, System *system)
{
    Formula formulas[MAX_NAMES];
    for (int i = 0; i < names->count; i++)
        formulas[i] = (Formula){.use = IN_QUANTITY, .text = names->at[i]};
    return formulas_at_points(&settings->physics, &settings->grid, formulas, names->count, system);
}

Status compile_as_modes(const FlowSettings *settings, const char *name, System *system)
{
    const Formula formula = {.use = IN_QUANTITY, .text = name};
    return formulas_as_modes(&settings->physics, &settings->grid, &formula, 1, system);
}

Status evaluate_in_rate(Flow *flow, const char *name)
{
    System system;
    TRY(compile_as_modes(&flow->settings, name, &system));
    return flow_evaluate(flow, &system, flow->rate);
}

/* Fields of modes that are in the state, or that a call leaves in the rate. */
typedef struct {
    const Names *names;
    Status (*derive)(Flow *flow);
} Source;

static Status each_group_from(Flow *flow, Source source, const Names *wanted, GroupAction act,
                              void *context)
{
    void *fields = source.derive ? flow->rate : flow->state;
    const Names *names = source.names;
    for (int next = 0; next < names->count;) {
        FieldGroup group = {.modes = flow_field(flow, fields, next)};
        while (group.count < MAX_LOOP_FIELDS && next < names->count &&
               names_have(wanted, names->at[next]))
            group.names[group.count++] = names->at[next++];
        if (group.count == 0) {
            next++;
            continue;
        }
        if (source.derive)
            TRY(source.derive(flow));
        source.derive = NULL;
        TRY(act(context, &group));
    }
    return OK;
}

Status each_field_group(Flow *flow, const Names *datasets, GroupAction act, void *context)
{
    const Physics *physics = &flow->settings.physics;
    const Names state = state_names(physics);
    const Source sources[] = {{&state, NULL},
                              {vorticity_names(physics), flow->basis->vorticity},
                              {&PRESSURE, flow->basis->pressure}};
    for (int i = 0; i < COUNT_OF(sources); i++)
        TRY(each_group_from(flow, sources[i], datasets, act, context));
    for (int i = 0; i < datasets->count; i++)
        if (needs_formula(physics, datasets->at[i]))
            TRY(act(context, &(FieldGroup){NULL, 1, {datasets->at[i]}}));
    return OK;
}

Status group_each_plane(Flow *flow, const FieldGroup *group, PlaneCallback callback, void *context)
{
    const PlaneLoop loop = {
        .from = group->modes, .from_count = group->count, .callback = callback, .context = context};
    if (group->modes)
        return pipeline_each_plane(flow->pipeline, &loop);
    Names names = {0};
    names_add(&names, group->names[0]);
    System system;
    TRY(compile_at_points(&flow->settings, &names, &system));
    return flow_each_value(flow, &system, loop);
}
