#include "flow/start.h"

#include "base/ranks.h"

#include <math.h>

static const FlowKernels *kernels_of(const Flow *flow)
{
    return flow_kernels(flow->device->kind, flow->settings.precision);
}

static Index points_of(const Flow *flow, Slab planes)
{
    return (Index){planes.count, flow->settings.grid.n[Y], flow->settings.grid.n[Z]};
}

typedef struct {
    Flow *flow;
    FieldReader reader;
    void *context;
    int field;
    int planes_read;
    bool measures;
} FieldReading;

/* If it measures, it leaves each plane's sum of squares in the flow's scratch. */
static Status read_batch(void *context, const Batch *batch)
{
    FieldReading *reading = context;
    Flow *flow = reading->flow;
    TRY(reading->reader(reading->context, reading->field, batch->planes, batch->values));
    if (!reading->measures)
        return OK;
    const PlaneField field = {.grid = flow->settings.grid, .values = batch->values};
    double *squares = flow->planes + reading->planes_read;
    reading->planes_read += batch->planes.count;
    return kernels_of(flow)->sum_point_squares(flow->device, points_of(flow, batch->planes), &field,
                                               squares);
}

static Status read_field(FieldReading reading, void *fields, double *mean_square)
{
    Flow *flow = reading.flow;
    const Visit visit = {.to = flow_field(flow, fields, reading.field),
                         .to_count = 1,
                         .visitor = read_batch,
                         .context = &reading};
    TRY(pipeline_visit(flow->pipeline, &visit));
    if (!reading.measures)
        return OK;
    TRY(reduce_planes(flow->comm, flow->planes, reading.planes_read, 1, 0, mean_square));
    *mean_square /= (double)grid_points(&flow->settings.grid);
    return OK;
}

static Status mean_square_of(Flow *flow, const ModeFields *fields, double *square)
{
    TRY(kernels_of(flow)->sum_mode_squares(flow->device, modes_extent(&flow->modes), fields,
                                           flow->planes));
    return reduce_planes(flow->comm, flow->planes, flow->modes.rows.count, 1, 0, square);
}

/* Makes a vector divergence-free. `squares` holds the mean square of each part as it was read. */
static Status project(Flow *flow, const ModeFields *field, const double *squares, Removed *removed)
{
    double whole = 0;
    double retained = 0;
    double left = 0;
    for (int i = 0; i < field->count; i++)
        whole += squares[i];
    TRY(removed ? mean_square_of(flow, field, &retained) : OK);
    if (field->count > 1)
        TRY(kernels_of(flow)->project(flow->device, modes_extent(&flow->modes), field));
    if (!removed || whole == 0)
        return OK;
    TRY(mean_square_of(flow, field, &left));
    *removed = (Removed){.unresolved = fmax(whole - retained, 0) / whole,
                         .divergent = fmax(retained - left, 0) / whole,
                         .is_all = is_rounding(left / whole, flow->settings.precision)};
    return OK;
}

/* A value that is not finite spreads to every mode, so the square may be of either space. */
static Status check_square(const Physics *physics, int field, double square)
{
    if (isfinite(square))
        return OK;
    return FAIL(BAD_INPUT, "%s has values that are not finite, or too large to square",
                field_name(physics, field));
}

static Status check_modes(Flow *flow, void *fields, int field)
{
    const ModeFields one = {flow->modes, flow_field(flow, fields, field), 1};
    double square = 0;
    TRY(mean_square_of(flow, &one, &square));
    return check_square(&flow->settings.physics, field, square);
}

static Status read_over(Flow *flow, FieldSource source, void *fields, double *squares,
                        Removed *removed)
{
    const Physics *physics = &flow->settings.physics;
    for (int field = 0; field < field_count(physics); field++) {
        squares[field] = 0;
        if (!(source.fields >> field & 1))
            continue;
        const FieldReading reading = {flow, source.reader,  source.context, field,
                                      0,    removed != NULL};
        TRY(read_field(reading, fields, &squares[field]));
        TRY(removed ? check_square(physics, field, squares[field])
                    : check_modes(flow, fields, field));
    }
    TRY(fields_make_hermitian(flow, fields));
    for (int first = 0, count = 0; first < field_count(physics); first += count) {
        count = first < buoyancy_field(physics) ? component_count(physics) : 1;
        const ModeFields field = {flow->modes, flow_field(flow, fields, first), count};
        if (removed)
            removed[first] = (Removed){0};
        if (whole_vectors(physics, source.fields) >> first & 1)
            TRY(project(flow, &field, squares + first, removed ? &removed[first] : NULL));
    }
    return OK;
}

Status flow_read_fields(Flow *flow, FieldSource source, void *fields, double squares[MAX_FIELDS],
                        Removed *removed)
{
    TRY(flow_zero(flow, fields));
    return read_over(flow, source, fields, squares, removed);
}

Status flow_set_fields(Flow *flow, FieldSource source)
{
    const size_t bytes = field_count(&flow->settings.physics) * flow_field_bytes(flow);
    double squares[MAX_FIELDS] = {0};
    TRY(device_copy(flow->device, flow->rate, flow->state, bytes));
    TRY(read_over(flow, source, flow->rate, squares, NULL));
    return device_copy(flow->device, flow->state, flow->rate, bytes);
}

Status flow_start_from(Flow *flow, FieldReader reader, void *context, Removed *removed)
{
    double squares[MAX_FIELDS] = {0};
    return flow_read_fields(flow, (FieldSource){~0U, reader, context}, flow->state, squares,
                            removed);
}

typedef struct {
    const Flow *flow;
    NamedStart start;
} Naming;

static Status fill_named(void *context, int field, Slab planes, void *values)
{
    const Flow *flow = ((const Naming *)context)->flow;
    const Index points = points_of(flow, planes);
    if (field >= buoyancy_field(&flow->settings.physics))
        return device_zero(flow->device, values,
                           points.i * points.j * points.k * real_bytes(flow->settings.precision));
    const int count = component_count(&flow->settings.physics);
    const PlaneField named = {flow->settings.grid, values, planes.first,
                              ((const Naming *)context)->start, field / count * 3 + field % count};
    return kernels_of(flow)->fill_named(flow->device, points, &named);
}

Status flow_start_named(Flow *flow, NamedStart start)
{
    Removed removed[MAX_FIELDS];
    return flow_start_from(flow, fill_named, &(Naming){flow, start}, removed);
}
