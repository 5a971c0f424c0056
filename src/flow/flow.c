#include "flow/flow.h"

#include "base/ranks.h"
#include "flow/flow_kernels.h"

#include <stdlib.h>

static PipelineSettings pipeline_settings(const FlowSettings *settings)
{
    return (PipelineSettings){settings->grid, settings->precision, settings->exchange,
                              settings->path, &settings->physics};
}

static size_t field_bytes(const Flow *flow)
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
    flow->state = pool_take(&flow->pool, field_count(&settings->physics) * field_bytes(flow));
    flow->rate = pool_take(&flow->pool, field_count(&settings->physics) * field_bytes(flow));
    const size_t planes = MAX(flow->modes.slab_width, slab_width(settings->grid.n[X], ranks, 1));
    flow->planes = pool_take_host(&flow->pool, planes * MAX_FLOW_TOTALS * sizeof(double));
    if (has_band(&settings->forcing))
        allocate_band(flow);
    return flow->pool.status;
}

Bytes flow_bytes(const FlowSettings *settings, DeviceKind device, int ranks)
{
    Flow counter = {.settings = *settings};
    allocate(&counter, ranks, 0);
    const PipelineSettings shape = pipeline_settings(settings);
    const Bytes pipeline = pipeline_bytes(&shape, device, ranks);
    return (Bytes){counter.pool.bytes.device + pipeline.device,
                   counter.pool.bytes.host + pipeline.host};
}

Status flow_check_settings(const FlowSettings *settings, Device *device)
{
    const PipelineSettings shape = pipeline_settings(settings);
    return pipeline_check(&shape, device);
}

static Status set_up(Flow *flow)
{
    const PipelineSettings shape = pipeline_settings(&flow->settings);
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
    free(flow);
}

void *flow_field(const Flow *flow, void *fields, int field)
{
    return (char *)fields + field * field_bytes(flow);
}

Status flow_zero(Flow *flow, void *fields)
{
    return device_zero(flow->device, fields,
                       field_count(&flow->settings.physics) * field_bytes(flow));
}

Status flow_mean_square(Flow *flow, int field, double *mean_square)
{
    const int count = field < buoyancy_field(&flow->settings.physics) ? 3 : 1;
    const ModeFields fields = {flow->modes, flow_field(flow, flow->state, field), count};
    TRY(flow_kernels(flow->device->kind, flow->settings.precision)
            ->sum_mode_squares(flow->device, modes_extent(&flow->modes), &fields, flow->planes));
    return reduce_planes(flow->comm, flow->planes, flow->modes.rows.count, 1, 0, mean_square);
}

Status flow_make_hermitian(Flow *flow)
{
    const ModeFields state = {flow->modes, flow->state, field_count(&flow->settings.physics)};
    const Index plane = {flow->modes.rows.count, flow->modes.count[X], 1};
    return flow_kernels(flow->device->kind, flow->settings.precision)
        ->make_hermitian(flow->device, plane, &state);
}

Status flow_advection(Flow *flow)
{
    const Stage stage = {.rate_is_zero = true, .advection_only = true};
    TRY(pipeline_products(flow->pipeline, flow->state, NULL));
    return pipeline_update(flow->pipeline, &stage, flow->state, flow->rate);
}
