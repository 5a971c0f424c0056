#include "library/fields.h"

#include "base/ranks.h"

#include <string.h>

typedef struct {
    Solver *solver;
    unsigned fields;         /* bit f: field f has an array */
    char *slabs[MAX_FIELDS]; /* the caller's */
    const char *wanted;      /* by fields_get */
} Arrays;

Slab solver_slab(const Solver *solver)
{
    return slab_of(solver->settings->flow.grid.n[X], rank_count(solver->comm),
                   rank_of(solver->comm));
}

static size_t plane_bytes(const Solver *solver)
{
    const FlowSettings *flow = &solver->settings->flow;
    return real_bytes(flow->precision) * flow->grid.n[Y] * flow->grid.n[Z];
}

static char *plane_at(const Arrays *arrays, int field, int x)
{
    const Solver *solver = arrays->solver;
    return arrays->slabs[field] + (x - solver_slab(solver).first) * plane_bytes(solver);
}

static Status add_array(Arrays *arrays, const char *name, const void *values)
{
    const Physics *physics = &arrays->solver->settings->flow.physics;
    if (!name)
        return FAIL(BAD_INPUT, "a field's name is NULL");
    const int field = field_named(physics, name);
    if (field < 0) {
        describe_fields(physics, name);
        return BAD_INPUT;
    }
    if (arrays->fields & 1U << field)
        return FAIL(BAD_INPUT, "%s is given twice", name);
    if (!values && solver_slab(arrays->solver).count > 0)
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
    MPI_Comm comm = arrays->solver->comm;
    TRY(agree(comm, add_arrays(arrays, count, names, values)));
    unsigned named[] = {arrays->fields, ~arrays->fields};
    MPI_Allreduce(MPI_IN_PLACE, named, 2, MPI_UNSIGNED, MPI_BOR, comm);
    return named[0] & named[1] ? FAIL(BAD_INPUT, "the ranks name different fields") : OK;
}

static Status copy_out(void *context, const Batch *batch)
{
    const Arrays *arrays = context;
    const Solver *solver = arrays->solver;
    const int field = field_named(&solver->settings->flow.physics, arrays->wanted);
    if (batch->planes.count == 0)
        return OK;
    return device_copy(solver->device, plane_at(arrays, field, batch->planes.first), batch->values,
                       batch->planes.count * plane_bytes(solver));
}

static Status visit_wanted(void *context, const FieldGroup *group)
{
    Arrays *arrays = context;
    Solver *solver = arrays->solver;
    const size_t bytes =
        modes_per_field(solver->modes) * complex_bytes(solver->settings->flow.precision);
    for (int i = 0; i < group->count; i++) {
        const FieldGroup one = {(const char *)group->modes + i * bytes, 1, {group->names[i]}};
        if (strcmp(group->names[i], arrays->wanted) == 0)
            TRY(solver->ops->visit_fields(solver, &one, copy_out, arrays));
    }
    return OK;
}

Status fields_get(Solver *solver, const char *name, void *values)
{
    Arrays arrays = {.solver = solver, .wanted = name};
    TRY(take_arrays(&arrays, 1, &name, (const void *[]){values}));
    TRY(solver->ops->each_field_group(solver, 0, visit_wanted, &arrays));
    return agree(solver->comm, device_wait(solver->device));
}

static Status copy_in(void *context, int field, Slab planes, void *values)
{
    const Arrays *arrays = context;
    const Solver *solver = arrays->solver;
    const size_t bytes = planes.count * plane_bytes(solver);
    if (bytes == 0)
        return OK;
    if (!(arrays->fields & 1U << field))
        return device_zero(solver->device, values, bytes);
    return device_copy(solver->device, values, plane_at(arrays, field, planes.first), bytes);
}

Status fields_give(Solver *solver, Status (*take)(Solver *solver, FieldSource source), int count,
                   const char *const *names, const void *const *values)
{
    Arrays arrays = {.solver = solver};
    TRY(take_arrays(&arrays, count, names, values));
    TRY(take(solver, (FieldSource){arrays.fields, copy_in, &arrays}));
    return agree(solver->comm, device_wait(solver->device));
}
