#include "api/c/fields.h"

#include "platform/base/ranks.h"
#include "run/case/case.h"
#include "solver/flow/field_groups.h"

#include <string.h>

typedef struct {
    Flow *flow;
    unsigned fields;         /* bit f: field f has an array */
    char *slabs[MAX_FIELDS]; /* the caller's */
    const char *wanted;      /* by fields_get */
} Arrays;

Slab flow_slab(const Flow *flow)
{
    return slab_of(flow->settings.grid.n[X], rank_count(flow->comm), rank_of(flow->comm));
}

static size_t plane_bytes(const Flow *flow)
{
    const FlowSettings *settings = &flow->settings;
    return real_bytes(settings->precision) * settings->grid.n[Y] * settings->grid.n[Z];
}

static char *plane_at(const Arrays *arrays, int field, int x)
{
    const Flow *flow = arrays->flow;
    return arrays->slabs[field] + (x - flow_slab(flow).first) * plane_bytes(flow);
}

static Status add_array(Arrays *arrays, const char *name, const void *values)
{
    const Physics *physics = &arrays->flow->settings.physics;
    if (!name)
        return FAIL(BAD_INPUT, "a field's name is NULL");
    const int field = field_named(physics, name);
    if (field < 0) {
        describe_fields(physics, name);
        return BAD_INPUT;
    }
    if (arrays->fields & 1U << field)
        return FAIL(BAD_INPUT, "%s is given twice", name);
    if (!values && flow_slab(arrays->flow).count > 0)
        return FAIL(BAD_INPUT, "the array of %s is NULL", name);
    arrays->fields |= 1U << field;
    arrays->slabs[field] = (char *)values;
    return OK;
}

static Status add_arrays(Arrays *arrays, int count, const char *const *names,
                         const void *const *values)
{
    if (count < 0 || (count > 0 && (!names || !values)))
        return FAIL(BAD_INPUT, "the count of the fields is negative, or a list of them is NULL");
    for (int i = 0; i < count; i++)
        TRY(add_array(arrays, names[i], values[i]));
    return OK;
}

static Status take_arrays(Arrays *arrays, int count, const char *const *names,
                          const void *const *values)
{
    MPI_Comm comm = arrays->flow->comm;
    TRY(agree(comm, add_arrays(arrays, count, names, values)));
    unsigned named[] = {arrays->fields, ~arrays->fields};
    MPI_Allreduce(MPI_IN_PLACE, named, 2, MPI_UNSIGNED, MPI_BOR, comm);
    return named[0] & named[1] ? FAIL(BAD_INPUT, "the ranks name different fields") : OK;
}

static Status copy_out(void *context, const Batch *batch)
{
    const Arrays *arrays = context;
    const Flow *flow = arrays->flow;
    const int field = field_named(&flow->settings.physics, arrays->wanted);
    if (batch->planes.count == 0)
        return OK;
    return device_copy(flow->device, plane_at(arrays, field, batch->planes.first), batch->values,
                       batch->planes.count * plane_bytes(flow));
}

static Status visit_wanted(void *context, const FieldGroup *group)
{
    Arrays *arrays = context;
    Flow *flow = arrays->flow;
    const size_t bytes = modes_per_field(&flow->modes) * complex_bytes(flow->settings.precision);
    for (int i = 0; i < group->count; i++) {
        const FieldGroup one = {(const char *)group->modes + i * bytes, 1, {group->names[i]}};
        if (strcmp(group->names[i], arrays->wanted) == 0)
            TRY(group_each_plane(flow, &one, copy_out, arrays));
    }
    return OK;
}

Status fields_get(Flow *flow, const char *name, void *values)
{
    Arrays arrays = {.flow = flow, .wanted = name};
    TRY(take_arrays(&arrays, 1, &name, (const void *[]){values}));
    TRY(each_field_group(flow, 0, visit_wanted, &arrays));
    return agree(flow->comm, device_wait(flow->device));
}

static Status copy_in(void *context, int field, Slab planes, void *values)
{
    const Arrays *arrays = context;
    const Flow *flow = arrays->flow;
    const size_t bytes = planes.count * plane_bytes(flow);
    if (bytes == 0)
        return OK;
    if (!(arrays->fields & 1U << field))
        return device_zero(flow->device, values, bytes);
    return device_copy(flow->device, values, plane_at(arrays, field, planes.first), bytes);
}

Status fields_give(Flow *flow, Status (*take)(Flow *flow, FieldSource source), int count,
                   const char *const *names, const void *const *values)
{
    Arrays arrays = {.flow = flow};
    TRY(take_arrays(&arrays, count, names, values));
    TRY(take(flow, (FieldSource){arrays.fields, copy_in, &arrays}));
    return agree(flow->comm, device_wait(flow->device));
}
