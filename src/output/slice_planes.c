#include "output/slice_planes.h"

#include "base/files.h"
#include "base/ranks.h"

/* The lines of each slice that lie in this rank's slab, on the host. */
typedef struct {
    Solver *solver;
    int field_count;
    Slab slab;
    char *values[MAX_VISITED][3];
} Cuts;

static Array slice_array(const Grid *grid, int axis, Precision precision)
{
    const int *n = grid->n;
    return (Array){REAL_VALUES, precision, 2, {n[axis == X ? Y : X], n[axis == Z ? Y : Z]}};
}

int64_t slice_points(const Grid *grid)
{
    const int *n = grid->n;
    return (int64_t)n[Y] * n[Z] + (int64_t)n[X] * (n[Y] + n[Z]);
}

static Part own_part(const Cuts *cuts, int axis)
{
    if (axis != X)
        return (Part){.first = cuts->slab.first, .count = cuts->slab.count};
    return (Part){.count = cuts->slab.first == 0 ? cuts->solver->settings->flow.grid.n[Y] : 0};
}

static Status cut_field(const Cuts *cuts, Slab planes, const char *from, char *const to[3])
{
    const Device *device = cuts->solver->device;
    const int *n = cuts->solver->settings->flow.grid.n;
    const size_t real = real_bytes(cuts->solver->settings->flow.precision);
    const size_t line = n[Z] * real;
    const size_t before = planes.first - cuts->slab.first;
    if (planes.first == 0)
        TRY(device_copy(device, to[X], from, n[Y] * line));
    TRY(device_copy_rows(device, to[Y] + before * line, line, from, n[Y] * line, line,
                         planes.count));
    return device_copy_rows(device, to[Z] + before * n[Y] * real, real, from, line, real,
                            (size_t)planes.count * n[Y]);
}

static Status cut_batch(void *context, const Batch *batch)
{
    const Cuts *cuts = context;
    const size_t stride = batch->field_stride * real_bytes(cuts->solver->settings->flow.precision);
    for (int i = 0; i < cuts->field_count && batch->planes.count > 0; i++)
        TRY(cut_field(cuts, batch->planes, (char *)batch->values + i * stride, cuts->values[i]));
    return OK;
}

static Status cut_group(Cuts *cuts, const FieldGroup *group, Pool *pool)
{
    Solver *solver = cuts->solver;
    for (int axis = X; axis <= Z; axis++) {
        const Array array =
            slice_array(&solver->settings->flow.grid, axis, solver->settings->flow.precision);
        const size_t bytes = own_part(cuts, axis).count * array.n[1] * value_bytes(&array);
        for (int i = 0; i < group->count; i++)
            cuts->values[i][axis] = pool_take_host(pool, bytes);
    }
    TRY(agree(solver->comm, pool->status));
    TRY(solver->ops->visit_fields(solver, group, cut_batch, cuts));
    return agree(solver->comm, device_wait(solver->device));
}

static Status write_cuts(const Cuts *cuts, const FieldGroup *group, Precision precision,
                         Output *output)
{
    const FlowSettings *settings = &cuts->solver->settings->flow;
    for (int i = 0; i < group->count; i++)
        for (int axis = X; axis <= Z; axis++) {
            const FilePath name = file_path("%c/%s", 'x' + axis, group->names[i]);
            const Array array = slice_array(&settings->grid, axis, precision);
            Part part = own_part(cuts, axis);
            part.values = cuts->values[i][axis];
            TRY(output_define(output, name.text, &array));
            TRY(output_write(output, name.text, settings->precision, &part));
        }
    return OK;
}

Status slices_write(Solver *solver, const FieldGroup *group, Precision precision, Output *output)
{
    const Slab slab =
        slab_of(solver->settings->flow.grid.n[X], rank_count(solver->comm), rank_of(solver->comm));
    Cuts cuts = {.solver = solver, .field_count = group->count, .slab = slab};
    Pool pool = {.device = solver->device};
    Status status = cut_group(&cuts, group, &pool);
    if (status == OK)
        status = write_cuts(&cuts, group, precision, output);
    pool_release(&pool);
    return status;
}
