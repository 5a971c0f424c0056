#include "flow/flow.h"

#include "base/ranks.h"
#include "flow/flow_kernels.h"

#include <stdlib.h>

PipelineSettings flow_pipeline_settings(const FlowSettings *settings)
{
    return (PipelineSettings){settings->grid, settings->precision, settings->exchange,
                              settings->path, &settings->physics,  settings->shows_velocity};
}

size_t flow_field_bytes(const Flow *flow)
{
    return modes_per_field(&flow->modes) * complex_bytes(flow->settings.precision);
}

size_t band_vector_bytes(const Flow *flow)
{
    return component_count(&flow->settings.physics) * modes_per_field(&flow->force.band.box) *
           complex_bytes(flow->settings.precision);
}

static void allocate_band(Flow *flow)
{
    const Forcing *forcing = &flow->settings.forcing;
    Force *force = &flow->force;
    force->band = band_of(&flow->modes, forcing->band);
    force->kept = pool_take(&flow->pool, 2 * band_vector_bytes(flow));
    if (forcing->kind == RANDOM_FORCE)
        force->random = pool_take(&flow->pool, band_vector_bytes(flow));
}

static Status allocate(Flow *flow, int ranks, int rank)
{
    const FlowSettings *settings = &flow->settings;
    flow->modes = modes_of(&settings->grid, settings->precision, ranks, rank);
    modes_pack(&flow->modes, &flow->pool);
    flow->state = pool_take(&flow->pool, field_count(&settings->physics) * flow_field_bytes(flow));
    flow->rate = pool_take(&flow->pool, field_count(&settings->physics) * flow_field_bytes(flow));
    const size_t planes = MAX(flow->modes.slab_width, slab_width(settings->grid.n[X], ranks, 1));
    flow->planes = pool_take_host(&flow->pool, planes * MAX_FLOW_TOTALS * sizeof(double));
    if (has_band(&settings->forcing))
        allocate_band(flow);
    return flow->pool.status;
}

unsigned whole_vectors(const Physics *physics, unsigned fields)
{
    const int count = component_count(physics);
    for (int first = 0; first < buoyancy_field(physics); first += count) {
        const unsigned vector = ((1U << count) - 1) << first;
        fields |= fields & vector ? vector : 0;
    }
    return fields & ((1U << field_count(physics)) - 1);
}

/* The box of a formula's or a file's force is not known until it is read, so this counts all modes.
 */
static void count_prescribed(Flow *counter)
{
    const unsigned fields =
        whole_vectors(&counter->settings.physics, counter->settings.forcing.fields);
    for (int field = 0; field < MAX_FIELDS; field++)
        if (fields >> field & 1)
            pool_take(&counter->pool, flow_field_bytes(counter));
}

Bytes flow_bytes(const FlowSettings *settings, DeviceKind device, int ranks)
{
    Flow counter = {.settings = *settings};
    allocate(&counter, ranks, fullest_rank(&settings->grid, ranks));
    count_prescribed(&counter);
    const PipelineSettings shape = flow_pipeline_settings(settings);
    const Bytes pipeline = pipeline_bytes(&shape, device, ranks);
    return (Bytes){counter.pool.bytes.device + pipeline.device,
                   counter.pool.bytes.host + pipeline.host};
}

Status flow_check_settings(const FlowSettings *settings, Device *device)
{
    const PipelineSettings shape = flow_pipeline_settings(settings);
    return pipeline_check(&shape, device);
}

static Status set_up(Flow *flow)
{
    const PipelineSettings shape = flow_pipeline_settings(&flow->settings);
    TRY(pipeline_create(flow->comm, flow->device, &shape, &flow->pipeline));
    TRY(agree(flow->comm, allocate(flow, rank_count(flow->comm), rank_of(flow->comm))));
    if (flow->force.random)
        flow->force.mode_count = band_mode_count(&flow->force.band);
    return OK;
}

Status flow_create(MPI_Comm comm, Device *device, const FlowSettings *settings, Flow **flow)
{
    *flow = malloc(sizeof **flow);
    if (!*flow)
        return FAIL(FAILED, "out of host memory");
    **flow =
        (Flow){.settings = *settings, .comm = comm, .device = device, .pool = {.device = device}};
    const Status status = set_up(*flow);
    if (status != OK) {
        flow_destroy(*flow);
        *flow = NULL;
    }
    return status;
}

void flow_destroy(Flow *flow)
{
    if (!flow)
        return;
    pipeline_destroy(flow->pipeline);
    pool_release(&flow->pool);
    pool_release(&flow->force.prescribed.pool);
    pool_release(&flow->force.added.pool);
    modulation_release(&flow->force.prescribed.modulation);
    free(flow);
}

void *flow_field(const Flow *flow, void *fields, int field)
{
    return (char *)fields + field * flow_field_bytes(flow);
}

Status flow_zero(Flow *flow, void *fields)
{
    return device_zero(flow->device, fields,
                       field_count(&flow->settings.physics) * flow_field_bytes(flow));
}

Status fields_mean_square(Flow *flow, void *fields, int field, double *mean_square)
{
    const Physics *physics = &flow->settings.physics;
    const int count = field < buoyancy_field(physics) ? component_count(physics) : 1;
    const ModeFields own = {flow->modes, flow_field(flow, fields, field), count};
    TRY(flow_kernels(flow->device->kind, flow->settings.precision)
            ->sum_mode_squares(flow->device, modes_extent(&flow->modes), &own, flow->planes));
    return reduce_planes(flow->comm, flow->planes, flow->modes.rows.count, 1, 0, mean_square);
}

Status flow_mean_square(Flow *flow, int field, double *mean_square)
{
    return fields_mean_square(flow, flow->state, field, mean_square);
}

Status fields_make_hermitian(Flow *flow, void *fields)
{
    const ModeFields all = {flow->modes, fields, field_count(&flow->settings.physics)};
    const Index plane = {flow->modes.rows.count, flow->modes.count[X], 1};
    return flow_kernels(flow->device->kind, flow->settings.precision)
        ->make_hermitian(flow->device, plane, &all);
}

Status flow_make_hermitian(Flow *flow)
{
    return fields_make_hermitian(flow, flow->state);
}

Status flow_advection(Flow *flow)
{
    return pipeline_advection(flow->pipeline, flow->state, flow->rate);
}
