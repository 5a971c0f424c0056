#include "solver/flow/start.h"

#include "platform/base/points.h"
#include "platform/base/ranks.h"
#include "solver/flow/control.h"

static Index points_of(const Flow *flow, Slab planes)
{
    return (Index){planes.count, flow->settings.grid.n[Y], flow->settings.grid.n[Z]};
}

typedef struct {
    Flow *flow;
    FieldSource source;
    int component;
    bool measures; /* each plane's share of the mean square, into the flow's scratch */
    int planes_read;
} Reading;

static Status read_batch(void *context, const Batch *batch)
{
    Reading *reading = context;
    const Flow *flow = reading->flow;
    const Grid *grid = &flow->settings.grid;
    TRY(reading->source.reader(reading->source.context, reading->component, batch->planes,
                               batch->values));
    if (!reading->measures)
        return OK;
    const PlaneField field = {.grid = *grid, .values = batch->values};
    double *squares = flow->planes + reading->planes_read;
    reading->planes_read += batch->planes.count;
    TRY(sum_point_squares(flow->device, flow->settings.precision, points_of(flow, batch->planes),
                          &field, squares));
    for (int i = 0; i < batch->planes.count; i++)
        squares[i] *= plane_weight(grid, batch->planes.first + i) / grid->n[Y] / grid->n[Z];
    return OK;
}

/* A value that is not finite spreads to every mode, so the squares of either space show it. */
static Status read_component(Reading reading, void *modes, double *read, double *retained)
{
    Flow *flow = reading.flow;
    const PlaneLoop loop = {
        .to = modes, .to_count = 1, .callback = read_batch, .context = &reading};
    TRY(pipeline_each_plane(flow->pipeline, &loop));
    if (reading.measures)
        TRY(reduce_planes(flow->comm, flow->planes, reading.planes_read, 1, 0, read));
    TRY(make_hermitian(flow, modes, 1));
    TRY(flow->basis->mean_square(flow, modes, 1, retained));
    if (isfinite(*read + *retained))
        return OK;
    return FAIL(BAD_INPUT, "%s has values that are not finite, or too large to square",
                field_name(&flow->settings.physics, reading.component));
}

/* Replaces the source's components in the state or the rate. `sizes` gets each field's root mean
 * square. With `removed` NULL, a GPU is spared a wait for every batch. */
static Status read_fields(Flow *flow, FieldSource source, void *fields, double sizes[MAX_FIELDS],
                          ProjectionLoss *removed)
{
    FOR_EACH_FIELD(field, &flow->fields) {
        double whole = 0;
        double kept = 0;
        for (int i = field->first; i < field->first + field->count; i++) {
            double read = 0;
            double retained = 0;
            if (source.fields >> i & 1)
                TRY(read_component((Reading){flow, source, i, removed != NULL, 0},
                                   flow_field(flow, fields, i), &read, &retained));
            whole += read;
            kept += retained;
        }
        sizes[field->first] = sqrt(kept);
        const double share = whole > 0 ? kept / whole : 1;
        if (removed)
            removed[field->first] =
                (ProjectionLoss){.square = whole,
                                 .unresolved = fmax(1 - share, 0),
                                 .is_all = is_rounding(share, flow->settings.precision)};
    }
    return OK;
}

Status flow_read_state(Flow *flow, FieldSource source, ProjectionLoss removed[MAX_FIELDS])
{
    TRY(flow_zero(flow, flow->state));
    return read_fields(flow, source, flow->state, (double[MAX_FIELDS]){0}, removed);
}

Status flow_start_from(Flow *flow, FieldSource source)
{
    TRY(flow_read_state(flow, source, NULL));
    return flow->basis->project(flow, flow->state, source.fields, NULL);
}

typedef struct {
    const Flow *flow;
    NamedStart start;
} Naming;

static Status fill_named(void *context, int field, Slab planes, void *values)
{
    const Flow *flow = ((const Naming *)context)->flow;
    const Index points = points_of(flow, planes);
    const int count = component_count(&flow->settings.physics);
    const PlaneField named = {flow->settings.grid, values, planes.first,
                              ((const Naming *)context)->start, field / count * 3 + field % count};
    return fill_named_points(flow->device, flow->settings.precision, points, &named);
}

Status flow_start_named(Flow *flow, NamedStart start)
{
    unsigned vectors = 0;
    FOR_EACH_FIELD(field, &flow->fields)
        vectors |= field->is_solenoidal ? components_of(field) : 0;
    return flow_start_from(flow, (FieldSource){vectors, fill_named, &(Naming){flow, start}});
}

Status flow_set_fields(Flow *flow, FieldSource source)
{
    const unsigned changed = whole_vectors(&flow->settings.physics, source.fields);
    const bool has_steps = flow->settings.step == 0 && flow->now.steps > 0;
    Sketches before;
    Sketches after;
    TRY(flow_copy(flow, flow->rate, flow->state));
    TRY(read_fields(flow, source, flow->rate, (double[MAX_FIELDS]){0}, NULL));
    TRY(sketch_fields(flow, flow->state, has_steps ? changed : 0, &before));
    TRY(flow_copy(flow, flow->state, flow->rate));
    TRY(flow->basis->project(flow, flow->state, changed, NULL));
    TRY(sketch_fields(flow, flow->state, has_steps ? changed : 0, &after));
    control_note_change(flow, &before, &after);
    flow->diagnostics.means_step = -1;
    flow->diagnostics.ceilings.are_known = false;
    *flow->diagnostics.fault = '\0';
    if (flow->now.steps > 0 || !(changed & components_of(&flow->fields.at[0])))
        return OK;
    if (flow->basis->restart_forces)
        TRY(flow->basis->restart_forces(flow));
    return flow_announce(flow, NEW_START, &(StageEvent){0});
}

/* Keeps what has just been read into the rate, on all modes. Memory is taken once. */
static Status keep_whole(Flow *flow, unsigned components, Prescribed *force)
{
    force->pool.device = flow->device;
    force->pool.status = OK;
    for (int i = 0; i < flow->system.field_count; i++)
        if (components >> i & 1 && !force->memory[i])
            force->memory[i] = pool_take(&force->pool, flow_field_bytes(flow));
    TRY(agree(flow->comm, force->pool.status));
    force->source = (SourceTerms){.box = flow->modes};
    force->acts = components != 0;
    for (int i = 0; i < flow->system.field_count; i++) {
        if (!(components >> i & 1))
            continue;
        force->source.fields[i] = force->memory[i];
        TRY(device_copy(flow->device, force->memory[i], flow_field(flow, flow->rate, i),
                        flow_field_bytes(flow)));
    }
    return OK;
}

Status flow_set_force(Flow *flow, FieldSource source, Modulation modulation,
                      ProjectionLoss removed[MAX_FIELDS])
{
    Prescribed *force = &flow->force.prescribed;
    modulation_release(&force->modulation);
    pool_release(&force->pool);
    *force = (Prescribed){.pool = {.device = flow->device}, .modulation = modulation};
    TRY(flow_zero(flow, flow->rate));
    TRY(read_fields(flow, source, flow->rate, force->sizes, removed));
    return flow->basis->trim_force ? flow->basis->trim_force(flow, source.fields, removed)
                                   : keep_whole(flow, source.fields, force);
}

Status flow_set_added_force(Flow *flow, FieldSource source)
{
    Force *force = &flow->force;
    double sizes[MAX_FIELDS] = {0};
    TRY(read_fields(flow, source, flow->rate, sizes, NULL));
    TRY(keep_whole(flow, source.fields, &force->added));
    for (int i = 0; i < MAX_FIELDS; i++)
        force->added.sizes[i] = sizes[i];
    /* Between walls the means hold the force's power at this instant. */
    if (flow->settings.grid.has_walls)
        flow->diagnostics.means_step = -1;
    return sketch_fields(flow, flow->rate, flow->settings.step == 0 ? source.fields : 0,
                         &force->added_sketches);
}
