#include "io/slices.h"

#include "base/ranks.h"
#include "io/files.h"

/* The lines of each slice that lie in this rank's slab, on the host. */
typedef struct {
    const Flow *flow;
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
    return (Part){.count = cuts->slab.first == 0 ? cuts->flow->settings.grid.n[Y] : 0};
}

static Status cut_field(const Cuts *cuts, Slab planes, const char *from, char *const to[3])
{
    const Device *device = cuts->flow->device;
    const int *n = cuts->flow->settings.grid.n;
    const size_t real = real_bytes(cuts->flow->settings.precision);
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
    const size_t stride = batch->field_stride * real_bytes(cuts->flow->settings.precision);
    for (int i = 0; i < cuts->field_count && batch->planes.count > 0; i++)
        TRY(cut_field(cuts, batch->planes, (char *)batch->values + i * stride, cuts->values[i]));
    return OK;
}

static Status cut_group(Cuts *cuts, const FieldGroup *group, Pool *pool)
{
    const Flow *flow = cuts->flow;
    for (int axis = X; axis <= Z; axis++) {
        const Array array = slice_array(&flow->settings.grid, axis, flow->settings.precision);
        const size_t bytes = own_part(cuts, axis).count * array.n[1] * value_bytes(&array);
        for (int i = 0; i < group->count; i++)
            cuts->values[i][axis] = pool_take_host(pool, bytes);
    }
    TRY(agree(flow->comm, pool->status));
    const Visit visit = {
        .from = group->modes, .from_count = group->count, .visitor = cut_batch, .context = cuts};
    TRY(pipeline_visit(flow->pipeline, &visit));
    return agree(flow->comm, device_wait(flow->device));
}

static Status write_cuts(const Cuts *cuts, const FieldGroup *group, Precision precision,
                         Output *output)
{
    const FlowSettings *settings = &cuts->flow->settings;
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

Status slices_write(const Flow *flow, const FieldGroup *group, Precision precision, Output *output)
{
    const Slab slab =
        slab_of(flow->settings.grid.n[X], rank_count(flow->comm), rank_of(flow->comm));
    Cuts cuts = {.flow = flow, .field_count = group->count, .slab = slab};
    Pool pool = {.device = flow->device};
    Status status = cut_group(&cuts, group, &pool);
    if (status == OK)
        status = write_cuts(&cuts, group, precision, output);
    pool_release(&pool);
    return status;
}
