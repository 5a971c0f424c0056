/* The time step. */
#include "flow/flow.h"

#include <math.h>

/* Waves and forces act on the large scales, so they need more than stability. With this, the
 * default CFL number of rk4 gives the fastest wave 21 steps a period. */
static const double WAVE_MARGIN = 4;

/* A step stretches by up to this share to reach its goal, rather than leave a sliver of rounding.
 */
static const double STRETCH = 1e-6;

/* Of the fastest wave or force. A flow at rest has no CFL number, so only this bounds its step. */
static Status find_frequency(Flow *flow, double *frequency)
{
    const Physics *physics = &flow->settings.physics;
    double forced = 0;
    double lift_squared = 0;
    if (forcing_is_on(flow))
        TRY(forcing_frequency(flow, &forced));
    if (physics->buoyancy.present)
        TRY(flow_mean_square(flow, buoyancy_field(physics), &lift_squared));
    *frequency = fmax(fmax(forced, push_frequency(&flow->settings.grid, lift_squared)),
                      wave_frequency(physics));
    return OK;
}

static Status choose_step(Flow *flow, double cfl_rate, double until)
{
    const FlowSettings *settings = &flow->settings;
    if (!isfinite(cfl_rate))
        return FAIL(FAILED,
                    "the flow is not finite at t = %g, after step %ld with a CFL number of %.3g; "
                    "lower time.%s",
                    flow->now.time, (long)flow->now.steps, flow->now.last_cfl,
                    settings->step > 0 ? "step" : "cfl");
    double frequency = 0;
    if (settings->step == 0)
        TRY(find_frequency(flow, &frequency));
    const double pace = fmax(cfl_rate, WAVE_MARGIN * frequency);
    const double step = settings->step > 0 ? settings->step : settings->cfl / pace;
    const double remaining = until - flow->now.time;
    flow->now.last_step = remaining <= step * (1 + STRETCH) ? remaining : step;
    flow->now.last_cfl = flow->now.last_step * cfl_rate;
    return OK;
}

/* The second half of a stage. `power` is the force's. */
static Status update(Flow *flow, Stage stage, double *power)
{
    /* Buoyancy adds to the velocity's rate before the velocity's own update. */
    if (stage.rate_is_zero && flow->settings.physics.buoyancy.present) {
        TRY(flow_zero(flow, flow->rate));
        stage.rate_is_zero = false;
    }
    *power = 0;
    if (!forcing_is_on(flow))
        return pipeline_update(flow->pipeline, &stage, flow->state, flow->rate);
    TRY(forcing_before_update(flow, &stage));
    TRY(pipeline_update(flow->pipeline, &stage, flow->state, flow->rate));
    return forcing_after_update(flow, &stage, power);
}

Status flow_idle_stage(Flow *flow, double *power)
{
    TRY(pipeline_products(flow->pipeline, flow->state, NULL));
    TRY(update(flow, (Stage){.rate_is_zero = true}, power));
    return flow_make_hermitian(flow);
}

Status flow_step_watched(Flow *flow, double until, StageWatcher watcher, void *context)
{
    const SchemeKind scheme = flow->settings.scheme;
    until = forcing_landing(flow, until);
    double mean_power = 0;
    for (int i = 0; i < scheme_stage_count(scheme); i++) {
        if (watcher)
            TRY(watcher(context, flow, i));
        double cfl_rate = 0;
        TRY(pipeline_products(flow->pipeline, flow->state, i == 0 ? &cfl_rate : NULL));
        if (i == 0)
            TRY(choose_step(flow, cfl_rate, until));
        double power = 0;
        TRY(update(flow, scheme_stage(scheme, i, flow->now.last_step), &power));
        mean_power += scheme_stage_share(scheme, i) * power;
    }
    flow->force.injection = mean_power;
    if (forcing_is_on(flow))
        TRY(forcing_end_step(flow));
    flow->now.time = flow->now.last_step == until - flow->now.time
                         ? until
                         : flow->now.time + flow->now.last_step;
    flow->now.steps++;
    return flow_make_hermitian(flow);
}

Status flow_step(Flow *flow, double until)
{
    return flow_step_watched(flow, until, NULL, NULL);
}
