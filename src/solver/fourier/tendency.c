#include "solver/fourier/tendency.h"

#include "solver/fourier/tendency_kernels.h"
#include "solver/fourier/update.h"

/* With phase shifts, each alias changes sign between two grids that are half a cell apart. */
static Status find_nonlinear_terms(Flow *flow)
{
    const int grids = flow->settings.grid.dealias == PHASE_SHIFT ? 2 : 1;
    for (int i = 0; i < grids; i++) {
        const double shift = i + 1 < grids ? 0.5 : 0;
        const Stage stage = {.weight = 1.0 / grids, .rate_is_zero = i == 0, .advection_only = true};
        pipeline_set_shift(flow->pipeline, (double[]){shift, shift, shift});
        TRY(pipeline_products(flow->pipeline, flow->state, NULL));
        TRY(pipeline_update(flow->pipeline, &stage, flow->state, flow->rate));
    }
    return OK;
}

static Status find_tendency(Flow *flow)
{
    const FlowSettings *settings = &flow->settings;
    TRY(flow_find_eddy_viscosity(flow));
    Tendency work = {.modes = flow->modes,
                     .momentum = flow->system.equations[0],
                     .stage = {.time = flow->now.time, .eddy_viscosity = flow->eddy_viscosity},
                     .velocity = flow->state,
                     .buoyancy = flow_buoyancy(flow),
                     .rate = flow->rate};
    TRY(find_nonlinear_terms(flow));
    TRY(add_body_forces(flow->device, settings->precision, modes_extent(&flow->modes), &work));
    TRY(forces_add_to_rate(flow, work.stage));
    return damp_and_project(flow->device, settings->precision, modes_extent(&flow->modes), &work);
}

Status flow_tendency(Flow *flow)
{
    const double eddy_viscosity = flow->eddy_viscosity;
    const Status status = find_tendency(flow);
    flow->eddy_viscosity = eddy_viscosity;
    return status;
}
