#include "solver/flow/field_groups.h"

static const struct {
    FieldGroup group, group_2d;
} EXTRAS[] = {
    [EXTRA_VORTICITY] = {{NULL, 3, {"vorticity_x", "vorticity_y", "vorticity_z"}},
                         {NULL, 1, {"vorticity_z"}}},
    [EXTRA_PRESSURE] = {{NULL, 1, {"pressure"}}, {NULL, 1, {"pressure"}}},
};

const char *extra_word(int extra)
{
    return extra == EXTRA_VORTICITY ? "vorticity" : "pressure";
}

Status derive_extra(Flow *flow, int extra)
{
    return extra == EXTRA_VORTICITY ? flow->basis->vorticity(flow) : flow->basis->pressure(flow);
}

FieldGroup extra_group(const Physics *physics, int extra)
{
    return physics->is_2d ? EXTRAS[extra].group_2d : EXTRAS[extra].group;
}

Status each_field_group(Flow *flow, unsigned extras, GroupAction act, void *context)
{
    const Physics *physics = &flow->settings.physics;
    for (int first = 0; first < field_count(physics); first += MAX_LOOP_FIELDS) {
        FieldGroup group = {.modes = flow_field(flow, flow->state, first),
                            .count = MIN(MAX_LOOP_FIELDS, field_count(physics) - first)};
        for (int i = 0; i < group.count; i++)
            group.names[i] = field_name(physics, first + i);
        TRY(act(context, &group));
    }
    for (int extra = 0; extra < COUNT_OF(EXTRAS); extra++) {
        if (!(extras & 1U << extra))
            continue;
        FieldGroup group = extra_group(physics, extra);
        group.modes = flow->rate;
        TRY(derive_extra(flow, extra));
        TRY(act(context, &group));
    }
    return OK;
}

Status group_each_plane(const Flow *flow, const FieldGroup *group, PlaneCallback callback,
                        void *context)
{
    const PlaneLoop loop = {
        .from = group->modes, .from_count = group->count, .callback = callback, .context = context};
    return pipeline_each_plane(flow->pipeline, &loop);
}

int field_count_with(const Physics *physics, unsigned extras)
{
    int count = field_count(physics);
    for (int extra = 0; extra < COUNT_OF(EXTRAS); extra++)
        count += extras & 1U << extra ? extra_group(physics, extra).count : 0;
    return count;
}
