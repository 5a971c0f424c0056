#include "solver/statistics/derived.h"

#include "solver/statistics/derived_kernels.h"

static Derivation derivation_of(const Flow *flow)
{
    const double *rotation = flow->settings.physics.rotation;
    return (Derivation){.modes = flow->modes,
                        .state = flow->state,
                        .rate = flow->rate,
                        .rotation = {rotation[X], rotation[Y], rotation[Z]},
                        .buoyancy = flow_buoyancy(flow)};
}

Status derive_gradient(Flow *flow, int field)
{
    Derivation derivation = derivation_of(flow);
    derivation.field = field;
    return make_gradient(flow->device, flow->settings.precision, modes_extent(&flow->modes),
                         &derivation);
}

Status derive_vorticity(Flow *flow)
{
    const Derivation derivation = derivation_of(flow);
    return make_vorticity(flow->device, flow->settings.precision, modes_extent(&flow->modes),
                          &derivation);
}

typedef struct {
    const Flow *flow;
    double mean;
} Squaring;

static Status square_batch(void *context, const Batch *batch)
{
    const Squaring *squaring = context;
    const Flow *flow = squaring->flow;
    const int *n = flow->settings.grid.n;
    const Squares squares = {batch->values, (int64_t)n[Y] * n[Z], squaring->mean};
    const Index points = {batch->planes.count, 1, squares.plane_points};
    return square_points(flow->device, flow->settings.precision, points, &squares);
}

/* Adds sign × (mean + a field of the state)² to the rate's first field, by way of its second. */
static Status add_square(Flow *flow, int field, double mean, double sign)
{
    const int grids = alias_free_grids(&flow->settings.grid);
    Derivation derivation = derivation_of(flow);
    derivation.sign = sign / grids;
    for (int i = 0; i < grids; i++) {
        const PlaneLoop loop = {.from = flow_field(flow, flow->state, field),
                                .from_count = 1,
                                .to = flow_field(flow, flow->rate, 1),
                                .to_count = 1,
                                .callback = square_batch,
                                .context = &(Squaring){flow, mean},
                                .shift = (double)i / grids};
        TRY(pipeline_each_plane(flow->pipeline, &loop));
        TRY(add_second_field(flow->device, flow->settings.precision, modes_extent(&flow->modes),
                             &derivation));
    }
    return OK;
}

/* The products leave uu - bx bx off the stress's diagonal (see equations/momentum.h), so the
 * pressure that balances them is too high by as much. */
Status derive_pressure(Flow *flow)
{
    const Physics *physics = &flow->settings.physics;
    const Magnetic *magnetic = &physics->magnetic;
    const Derivation derivation = derivation_of(flow);
    TRY(flow_advection(flow));
    TRY(balance_pressure(flow->device, flow->settings.precision, modes_extent(&flow->modes),
                         &derivation));
    TRY(add_square(flow, VELOCITY_FIELD, 0, -1));
    return magnetic->present ? add_square(flow, magnetic_field(physics), magnetic->mean[X], 1) : OK;
}

Status derive_self_advection(Flow *flow)
{
    return pipeline_self_advection(flow->pipeline, flow->state, flow->rate);
}
