#include "walls/start.h"

#include "base/random.h"
#include "base/ranks.h"
#include "walls/fields.h"
#include "walls/step.h"

/* Noise is smoothed over this share of the gap. */
static const double NOISE_SMOOTHING = 1. / 16;

/* A line between two wall values, and a parabola on it with this height in the middle. */
static Status set_profile(WallFlow *walls, int field, const double ends[2], double height)
{
    const double series[3] = {(ends[0] + ends[1] + height) / 2, (ends[1] - ends[0]) / 2,
                              -height / 2};
    return walls_set_parabola(walls, field, series);
}

Status walls_start_laminar(WallFlow *walls)
{
    Flow *flow = walls->flow;
    const Physics *physics = &flow->settings.physics;
    const Walls *drive = &physics->walls;
    const double bulk = drive->holds_bulk_velocity ? drive->bulk_velocity : 0;
    const double gap = flow->settings.grid.length[X];
    const double height = drive->holds_bulk_velocity
                              ? 1.5 * (bulk - (drive->speed[0] + drive->speed[1]) / 2)
                              : drive->pressure_gradient * gap * gap / (8 * physics->viscosity);
    TRY(flow_zero(flow, flow->state));
    TRY(drive->kind == FREE_SLIP ? set_profile(walls, Y, (double[]){bulk, bulk}, 0)
                                 : set_profile(walls, Y, drive->speed, height));
    for (int field = buoyancy_field(physics); field < field_count(physics); field++)
        TRY(set_profile(walls, field, wall_values(physics, field), 0));
    return OK;
}

typedef struct {
    Flow *flow;
    FieldSource source;
    int field;
    int planes_read;
} Reading;

/* Also leaves each plane's share of the mean square in the flow's scratch. */
static Status read_batch(void *context, const Batch *batch)
{
    Reading *reading = context;
    const Flow *flow = reading->flow;
    const int *n = flow->settings.grid.n;
    TRY(reading->source.reader(reading->source.context, reading->field, batch->planes,
                               batch->values));
    const PlaneField field = {.grid = flow->settings.grid, .values = batch->values};
    double *squares = flow->planes + reading->planes_read;
    reading->planes_read += batch->planes.count;
    TRY(flow_kernels(flow->device->kind, flow->settings.precision)
            ->sum_point_squares(flow->device, (Index){batch->planes.count, n[Y], n[Z]}, &field,
                                squares));
    for (int i = 0; i < batch->planes.count; i++)
        squares[i] *= chebyshev_weight(n[X], batch->planes.first + i) / n[Y] / n[Z];
    return OK;
}

/* Replaces the source's fields in the flow's rate. `squares` gets their mean squares as read. */
static Status read_fields(WallFlow *walls, FieldSource source, double squares[MAX_FIELDS])
{
    Flow *flow = walls->flow;
    const Physics *physics = &flow->settings.physics;
    for (int field = 0; field < field_count(physics); field++) {
        squares[field] = 0;
        if (!(source.fields >> field & 1))
            continue;
        Reading reading = {flow, source, field, 0};
        const Visit visit = {.to = flow_field(flow, flow->rate, field),
                             .to_count = 1,
                             .visitor = read_batch,
                             .context = &reading};
        TRY(pipeline_visit(flow->pipeline, &visit));
        TRY(reduce_planes(flow->comm, flow->planes, reading.planes_read, 1, 0, &squares[field]));
        if (!isfinite(squares[field]))
            return FAIL(BAD_INPUT, "%s has values that are not finite, or too large",
                        field_name(physics, field));
    }
    return walls_make_real(walls, flow->rate, field_count(physics));
}

static Status copy_fields(const Flow *flow, void *to, const void *from)
{
    return device_copy(flow->device, to, from,
                       field_count(&flow->settings.physics) * flow_field_bytes(flow));
}

/* Of the vector that has just been read into the rate. */
static Status find_unresolved(WallFlow *walls, const double *squares, Removed *removed)
{
    const int count = component_count(&walls->flow->settings.physics);
    double whole = 0;
    double retained = 0;
    for (int axis = X; axis < count; axis++)
        whole += squares[axis];
    TRY(walls_mean_square(walls, walls->flow->rate, count, &retained));
    removed->unresolved = whole > 0 ? fmax(whole - retained, 0) / whole : 0;
    return OK;
}

/* The rate holds some fields as they were, and the state as they are. */
static Status find_change(WallFlow *walls, int field, int count, double *share)
{
    void *was = flow_field(walls->flow, walls->flow->rate, field);
    double before = 0;
    double after = 0;
    double change = 0;
    TRY(walls_mean_square(walls, was, count, &before));
    TRY(walls_mean_square(walls, state_field(walls, field), count, &after));
    TRY(walls_add(walls, was, -1, state_field(walls, field), count));
    TRY(walls_mean_square(walls, was, count, &change));
    *share = change > 0 ? change / fmax(before, after) : 0;
    return OK;
}

Status walls_project(WallFlow *walls, Removed *removed, double moved[MAX_FIELDS])
{
    const Flow *flow = walls->flow;
    const Physics *physics = &flow->settings.physics;
    TRY(copy_fields(flow, flow->rate, flow->state));
    TRY(walls_fit(walls));
    for (int field = buoyancy_field(physics); field < field_count(physics); field++)
        TRY(find_change(walls, field, 1, &moved[field]));
    return find_change(walls, VELOCITY_FIELD, component_count(physics), &removed->divergent);
}

Status walls_start_from(WallFlow *walls, FieldSource source, Removed *removed,
                        double moved[MAX_FIELDS])
{
    Flow *flow = walls->flow;
    double squares[MAX_FIELDS] = {0};
    TRY(flow_zero(flow, flow->rate));
    TRY(read_fields(walls, source, squares));
    TRY(find_unresolved(walls, squares, removed));
    TRY(copy_fields(flow, flow->state, flow->rate));
    return walls_project(walls, removed, moved);
}

Status walls_set_fields(WallFlow *walls, FieldSource source)
{
    const Flow *flow = walls->flow;
    double squares[MAX_FIELDS];
    TRY(copy_fields(flow, flow->rate, flow->state));
    TRY(read_fields(walls, source, squares));
    TRY(copy_fields(flow, flow->state, flow->rate));
    return walls_fit(walls);
}

Status walls_add_noise(WallFlow *walls, double size, int64_t seed)
{
    const Flow *flow = walls->flow;
    const int count = component_count(&flow->settings.physics);
    const WallFields noise = {.modes = flow->modes,
                              .to = flow->rate,
                              .count = count,
                              .key = random_key(seed, NOISE_STREAM)};
    double mean_square = 0;
    TRY(field_kernels_of(walls)->fill_noise(flow->device, modes_extent(&flow->modes), &noise));
    TRY(walls_smooth(walls, flow->rate, NOISE_SMOOTHING * flow->settings.grid.length[X]));
    TRY(walls_mean_square(walls, flow->rate, count, &mean_square));
    if (mean_square == 0)
        return FAIL(BAD_INPUT, "initial.noise: the grid has no modes along the walls");
    return walls_add(walls, flow->state, size / sqrt(mean_square), flow->rate, count);
}

/* Keeps the fields that have just been read. `memory` has each field's, or NULL until it is taken.
 */
static Status keep_force(Flow *flow, unsigned fields, const double *squares, Prescribed *force,
                         void **memory)
{
    const Physics *physics = &flow->settings.physics;
    force->pool.device = flow->device;
    for (int field = 0; field < field_count(physics); field++)
        if (fields >> field & 1 && !memory[field])
            memory[field] = pool_take(&force->pool, flow_field_bytes(flow));
    TRY(agree(flow->comm, force->pool.status));
    force->acts = false;
    force->source = (SourceTerms){.box = flow->modes};
    for (int field = 0; field < field_count(physics); field++) {
        double *size = &force->sizes[field < buoyancy_field(physics) ? VELOCITY_FIELD : field];
        force->sizes[field] = 0;
        *size = hypot(*size, sqrt(squares[field]));
        if (squares[field] == 0)
            continue;
        force->acts = true;
        force->source.fields[field] = memory[field];
        TRY(device_copy(flow->device, memory[field], flow_field(flow, flow->rate, field),
                        flow_field_bytes(flow)));
    }
    return OK;
}

Status walls_set_force(WallFlow *walls, FieldSource source, Modulation modulation, Removed *removed)
{
    Flow *flow = walls->flow;
    Prescribed *force = &flow->force.prescribed;
    modulation_release(&force->modulation);
    pool_release(&force->pool);
    *force = (Prescribed){.modulation = modulation};
    double squares[MAX_FIELDS] = {0};
    *removed = (Removed){0};
    TRY(flow_zero(flow, flow->rate));
    TRY(read_fields(walls, source, squares));
    TRY(find_unresolved(walls, squares, removed));
    return keep_force(flow, source.fields, squares, force, (void *[MAX_FIELDS]){0});
}

Status walls_set_added_force(WallFlow *walls, FieldSource source)
{
    Flow *flow = walls->flow;
    double squares[MAX_FIELDS] = {0};
    TRY(read_fields(walls, source, squares));
    return keep_force(flow, source.fields, squares, &flow->force.added, flow->force.added_fields);
}
