/* The time step. */
#include "flow/flow.h"

#include <math.h>

/* Waves hold their energy in the large scales, so they need more than stability. With this, the
 * default CFL number of rk4 gives the fastest wave 21 steps a period. */
static const double WAVE_MARGIN = 4;

/* A step stretches by up to this share to reach its goal, rather than leave a sliver of rounding.
 */
static const double STRETCH = 1e-6;

static Status choose_step(Flow *flow, double fastest, double until)
{
    const FlowSettings *settings = &flow->settings;
    if (!isfinite(fastest))
        return FAIL(FAILED,
                    "the flow is not finite at t = %g, after step %ld with a CFL number of %.3g; "
                    "lower time.%s",
                    flow->time, (long)flow->steps, flow->last_cfl,
                    settings->step > 0 ? "step" : "cfl");
    const double pace = fmax(fastest, WAVE_MARGIN * wave_frequency(&settings->physics));
    const double step = settings->step > 0 ? settings->step : settings->cfl / pace;
    const double remaining = until - flow->time;
    flow->last_step = remaining <= step * (1 + STRETCH) ? remaining : step;
    flow->last_cfl = flow->last_step * fastest;
    return OK;
}

Status flow_step(Flow *flow, double until)
{
    const SchemeKind scheme = flow->settings.scheme;
    /* A force is added to the rate before the update, so the rate has to hold its zeros. */
    const bool is_forced = flow->settings.physics.buoyancy.present;
    if (is_forced)
        TRY(flow_zero(flow, flow->rate));

    for (int i = 0; i < scheme_stage_count(scheme); i++) {
        double fastest = 0;
        TRY(pipeline_products(flow->pipeline, flow->state, i == 0 ? &fastest : NULL));
        if (i == 0)
            TRY(choose_step(flow, fastest, until));
        Stage stage = scheme_stage(scheme, i, flow->last_step);
        stage.rate_is_zero = stage.rate_is_zero && !is_forced;
        TRY(pipeline_update(flow->pipeline, &stage, flow->state, flow->rate));
    }
    flow->time = flow->last_step == until - flow->time ? until : flow->time + flow->last_step;
    flow->steps++;
    return flow_make_hermitian(flow);
}
