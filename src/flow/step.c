/* The time step. */
#include "base/random.h"
#include "flow/band_force.h"
#include "flow/forces.h"
#include "flow/pace.h"
#include "flow/shell_sums.h"

#include <math.h>

/* A step stretches by up to this share to reach its goal, rather than leave a sliver of rounding.
 */
static const double STRETCH = 1e-6;

/* Of the fastest wave or force. A flow at rest has no CFL number, so only this bounds its step. */
static Status find_frequency(Flow *flow, double *frequency)
{
    const Physics *physics = &flow->settings.physics;
    double forced = 0;
    double lift_squared = 0;
    TRY(forces_frequency(flow, &forced));
    if (physics->buoyancy.present)
        TRY(flow_mean_square(flow, buoyancy_field(physics), &lift_squared));
    *frequency =
        fmax(fmax(forced, push_frequency(&flow->modes, lift_squared)), wave_frequency(physics));
    return OK;
}

Status flow_choose_step(Flow *flow, double cfl_rate, double frequency, double until)
{
    const FlowSettings *settings = &flow->settings;
    if (!isfinite(cfl_rate))
        return FAIL(FAILED,
                    "the flow is not finite at t = %g, after step %ld with a CFL number of %.3g; "
                    "lower time.%s",
                    flow->now.time, (long)flow->now.steps, flow->now.last_cfl,
                    settings->step > 0 ? "step" : "cfl");
    const double pace = fmax(cfl_rate, WAVE_MARGIN * frequency);
    const double remaining = until - flow->now.time;
    double step = settings->step > 0 ? settings->step : settings->cfl / pace;
    if (settings->step == 0)
        TRY(forces_bound_step(flow, remaining, &step));
    flow->now.last_step = remaining <= step * (1 + STRETCH) ? remaining : step;
    flow->now.last_cfl = flow->now.last_step * cfl_rate;
    return OK;
}

static Status choose_step(Flow *flow, double cfl_rate, double until)
{
    double frequency = 0;
    if (flow->settings.step == 0 && isfinite(cfl_rate))
        TRY(find_frequency(flow, &frequency));
    return flow_choose_step(flow, cfl_rate, frequency, until);
}

void flow_end_step(Flow *flow, double until)
{
    FlowTime *now = &flow->now;
    now->time = now->last_step == until - now->time ? until : now->time + now->last_step;
    now->steps++;
}

static Status update(Flow *flow, Stage stage, double share)
{
    stage.time += flow->now.time;
    stage.eddy_viscosity = flow->eddy_viscosity;
    return forced_update(flow, stage, share);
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
    if (!forces_are_on(flow))
        return OK;
    /* A stage of no length finds the force's power. */
    TRY(flow_find_eddy_viscosity(flow));
    TRY(pipeline_products(flow->pipeline, flow->state, NULL));
    TRY(update(flow, (Stage){.rate_is_zero = true}, 1));
    return flow_make_hermitian(flow);
}

/* The scheme's half cells cancel the aliases within a step, and the random part leaves what
 * remains of them without a mean. */
static void find_shift(const Flow *flow, int stage, double cells[3])
{
    const FlowSettings *settings = &flow->settings;
    const uint64_t key =
        random_key(random_key(settings->forcing.seed, SHIFT_STREAM), flow->now.steps);
    for (int axis = X; axis <= Z; axis++)
        cells[axis] = settings->grid.dealias == PHASE_SHIFT && flow->modes.cut[axis] > 0
                          ? fmod(random_uniform(random_key(key, axis)) +
                                     scheme_stage_shift(settings->scheme, stage),
                                 1)
                          : 0;
}

static Status take_stage(Flow *flow, int number, double until, StageWatcher watcher, void *context)
{
    const SchemeKind scheme = flow->settings.scheme;
    const Rider *rider = &flow->rider;
    double shift[3];
    find_shift(flow, number, shift);
    pipeline_set_shift(flow->pipeline, shift);
    if (rider->before_products)
        TRY(rider->before_products(rider->context, shift));
    double cfl_rate = 0;
    TRY(pipeline_products(flow->pipeline, flow->state, number == 0 ? &cfl_rate : NULL));
    if (watcher)
        TRY(watcher(context, flow, number));
    if (number == 0)
        TRY(choose_step(flow, cfl_rate, until));
    if (rider->after_products)
        TRY(rider->after_products(rider->context, number));
    return update(flow, scheme_stage(scheme, number, flow->now.last_step),
                  scheme_stage_share(scheme, number));
}

Status flow_step_watched(Flow *flow, double until, StageWatcher watcher, void *context)
{
    until = forces_landing(flow, until);
    flow->force.last = (ForceWork){0};
    TRY(flow_find_eddy_viscosity(flow));
    for (int i = 0; i < scheme_stage_count(flow->settings.scheme); i++)
        TRY(take_stage(flow, i, until, watcher, context));
    pipeline_set_shift(flow->pipeline, (double[]){0, 0, 0});
    TRY(forces_end_step(flow));
    flow_end_step(flow, until);
    return flow_make_hermitian(flow);
}

Status flow_step(Flow *flow, double until)
{
    return flow_step_watched(flow, until, NULL, NULL);
}
