/* The time step. */
#include "flow/band_force.h"
#include "flow/pace.h"
#include "flow/prescribed.h"
#include "flow/shell_sums.h"

#include <math.h>

/* A step stretches by up to this share to reach its goal, rather than leave a sliver of rounding.
 */
static const double STRETCH = 1e-6;

/* Times that differ by less than this share are the same, as 0.3 and 3 × 0.1 are. */
static const double SAME_TIME = 1e-12;

static double end_of(const Forcing *forcing)
{
    return forcing->until > 0 ? forcing->until : INFINITY;
}

/* Whether the force acts in a step from the present time. */
static bool forcing_is_on(const Flow *flow)
{
    const Forcing *forcing = &flow->settings.forcing;
    return (has_band(forcing) || flow->force.prescribed.acts) &&
           flow->now.time < end_of(forcing) * (1 - SAME_TIME);
}

static bool band_is_on(const Flow *flow)
{
    return has_band(&flow->settings.forcing) && forcing_is_on(flow);
}

static bool prescribed_is_on(const Flow *flow)
{
    return flow->force.prescribed.acts && forcing_is_on(flow);
}

/* `goal`, or the time at which the force ends if that comes first. */
static double forcing_landing(const Flow *flow, double goal)
{
    const double end = end_of(&flow->settings.forcing);
    return forcing_is_on(flow) && goal > end * (1 + SAME_TIME) ? end : goal;
}

/* Of the fastest wave or force. A flow at rest has no CFL number, so only this bounds its step. */
static Status find_frequency(Flow *flow, double *frequency)
{
    const Physics *physics = &flow->settings.physics;
    double forced = 0;
    double lift_squared = 0;
    if (band_is_on(flow))
        TRY(band_force_frequency(flow, &forced));
    if (physics->buoyancy.present)
        TRY(flow_mean_square(flow, buoyancy_field(physics), &lift_squared));
    *frequency =
        fmax(fmax(forced, push_frequency(&flow->modes, lift_squared)), wave_frequency(physics));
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
    const double remaining = until - flow->now.time;
    double step = settings->step > 0 ? settings->step : settings->cfl / pace;
    if (settings->step == 0 && prescribed_is_on(flow)) {
        step = fmin(step, remaining);
        TRY(prescribed_bound_step(flow, &step));
    }
    flow->now.last_step = remaining <= step * (1 + STRETCH) ? remaining : step;
    flow->now.last_cfl = flow->now.last_step * cfl_rate;
    return OK;
}

/* The second half of a stage. It adds `share` of the force's injection to the step's. */
static Status update(Flow *flow, Stage stage, double share)
{
    stage.time += flow->now.time;
    stage.eddy_viscosity = flow->eddy_viscosity;
    if (prescribed_is_on(flow))
        TRY(prescribed_before_update(flow, &stage, share));
    if (!band_is_on(flow))
        return pipeline_update(flow->pipeline, &stage, flow->state, flow->rate);
    double power = 0;
    TRY(band_force_before_update(flow, &stage));
    TRY(pipeline_update(flow->pipeline, &stage, flow->state, flow->rate));
    TRY(band_force_after_update(flow, &stage, &power));
    flow->force.last.injection[VELOCITY_FIELD] += share * power;
    return OK;
}

Status flow_find_eddy_viscosity(Flow *flow)
{
    const double kmax = largest_wavenumber(&flow->modes);
    if (flow->settings.physics.les.model != SPECTRAL_MODEL || kmax == 0)
        return OK;
    double density = 0;
    TRY(energy_density_at(flow, kmax, &density));
    flow->eddy_viscosity = sqrt(density / kmax);
    return OK;
}

Status forcing_start(Flow *flow)
{
    if (has_band(&flow->settings.forcing))
        TRY(band_force_start(flow));
    flow->force.last = (ForceWork){0};
    if (!forcing_is_on(flow))
        return OK;
    /* A stage of no length finds the force's power. */
    TRY(flow_find_eddy_viscosity(flow));
    TRY(pipeline_products(flow->pipeline, flow->state, NULL));
    TRY(update(flow, (Stage){.rate_is_zero = true}, 1));
    return flow_make_hermitian(flow);
}

Status flow_step_watched(Flow *flow, double until, StageWatcher watcher, void *context)
{
    const SchemeKind scheme = flow->settings.scheme;
    until = forcing_landing(flow, until);
    flow->force.last = (ForceWork){0};
    TRY(flow_find_eddy_viscosity(flow));
    for (int i = 0; i < scheme_stage_count(scheme); i++) {
        double cfl_rate = 0;
        TRY(pipeline_products(flow->pipeline, flow->state, i == 0 ? &cfl_rate : NULL));
        if (watcher)
            TRY(watcher(context, flow, i));
        if (i == 0)
            TRY(choose_step(flow, cfl_rate, until));
        TRY(update(flow, scheme_stage(scheme, i, flow->now.last_step),
                   scheme_stage_share(scheme, i)));
    }
    if (band_is_on(flow))
        TRY(band_force_end_step(flow));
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
