#include "run/output/slice_planes.h"

#include "platform/base/files.h"
#include "platform/base/ranks.h"

/* The lines of each slice that lie in this rank's slab, on the host. */
typedef struct {
    const Case *settings;
    Flow *flow;
    int field_count;
    Slab slab;
    char *values[MAX_LOOP_FIELDS][3];
} Cuts;

static bool holds_plane(Slab slab, int plane)
{
    return plane >= slab.first && plane < slab.first + slab.count;
}

static Part own_part(const Cuts *cuts, int axis)
{
    const Case *settings = cuts->settings;
    if (axis != X)
        return (Part){.first = cuts->slab.first, .count = cuts->slab.count};
    const bool is_here = holds_plane(cuts->slab, slice_plane(settings, X));
    return (Part){.count = is_here ? settings->flow.grid.n[Y] : 0};
}

static Status cut_field(const Cuts *cuts, Slab planes, const char *from, char *const to[3])
{
    const Device *device = cuts->flow->device;
    const Case *settings = cuts->settings;
    const int *n = settings->flow.grid.n;
    const size_t real = real_bytes(settings->flow.precision);
    const size_t line = n[Z] * real;
    const size_t plane = n[Y] * line;
    const size_t before = planes.first - cuts->slab.first;
    if (settings->flow.grid.is_2d)
        return device_copy(device, to[Z] + before * plane, from, planes.count * plane);
    const int x = slice_plane(settings, X);
    if (holds_plane(planes, x))
        TRY(device_copy(device, to[X], from + (x - planes.first) * plane, plane));
    TRY(device_copy_rows(device, to[Y] + before * line, line,
                         from + slice_plane(settings, Y) * line, plane, line, planes.count));
    return device_copy_rows(device, to[Z] + before * n[Y] * real, real,
                            from + slice_plane(settings, Z) * real, line, real,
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
    Flow *flow = cuts->flow;
    for (int axis = first_sliced_axis(&flow->settings.grid); axis <= Z; axis++) {
        const Array array = slice_array(&flow->settings.grid, axis, flow->settings.precision);
        const size_t bytes = own_part(cuts, axis).count * array.n[1] * value_bytes(&array);
        for (int i = 0; i < group->count; i++)
            cuts->values[i][axis] = pool_take_host(pool, bytes);
    }
    TRY(agree(flow->comm, pool->status));
    TRY(group_each_plane(flow, group, cut_batch, cuts));
    return agree(flow->comm, device_wait(flow->device));
}

static Status write_cuts(const Cuts *cuts, const FieldGroup *group,
                         const Coordinates coordinates[3], Output *output)
{
    const FlowSettings *settings = &cuts->flow->settings;
    const Precision precision = fields_precision(cuts->settings);
    for (int i = 0; i < group->count; i++)
        for (int axis = first_sliced_axis(&settings->grid); axis <= Z; axis++) {
            const FilePath name = file_path("%c/%s", 'x' + axis, group->names[i]);
            const Array array = slice_array(&settings->grid, axis, precision);
            Part part = own_part(cuts, axis);
            part.values = cuts->values[i][axis];
            TRY(output_define(output, name.text, &array));
            TRY(output_label(output, name.text, coordinates[axis].axes));
            if (!group->modes)
                TRY(output_excuse(output, name.text));
            TRY(output_write(output, name.text, settings->precision, &part));
        }
    return OK;
}

Status slices_write(const Case *settings, Flow *flow, const FieldGroup *group,
                    const Coordinates coordinates[3], Output *output)
{
    const Slab slab =
        slab_of(flow->settings.grid.n[X], rank_count(flow->comm), rank_of(flow->comm));
    Cuts cuts = {.settings = settings, .flow = flow, .field_count = group->count, .slab = slab};
    Pool pool = {.device = flow->device};
    Status status = cut_group(&cuts, group, &pool);
    if (status == OK)
        status = write_cuts(&cuts, group, coordinates, output);
    pool_release(&pool);
    return status;
}
