#include "flow/forces.h"

#include "flow/band_force.h"
#include "flow/prescribed.h"

/* Times that differ by less than this share are the same, as 0.3 and 3 × 0.1 are. */
static const double SAME_TIME = 1e-12;

static double end_of(const Forcing *forcing)
{
    return forcing->until > 0 ? forcing->until : INFINITY;
}

static bool is_before_end(const Flow *flow)
{
    return flow->now.time < end_of(&flow->settings.forcing) * (1 - SAME_TIME);
}

static bool band_is_on(const Flow *flow)
{
    return has_band(&flow->settings.forcing) && is_before_end(flow);
}

bool prescribed_is_on(const Flow *flow)
{
    return flow->force.prescribed.acts && is_before_end(flow);
}

bool forces_are_on(const Flow *flow)
{
    return band_is_on(flow) || prescribed_is_on(flow) || flow->force.added.acts;
}

double forces_landing(const Flow *flow, double goal)
{
    const double end = end_of(&flow->settings.forcing);
    return (band_is_on(flow) || prescribed_is_on(flow)) && goal > end * (1 + SAME_TIME) ? end
                                                                                        : goal;
}

Status forces_frequency(Flow *flow, double *frequency)
{
    *frequency = 0;
    return band_is_on(flow) ? band_force_frequency(flow, frequency) : OK;
}

Status forces_bound_step(const Flow *flow, double remaining, double *step)
{
    if (flow->force.added.acts)
        TRY(prescribed_bound_step(flow, &flow->force.added, step));
    if (!prescribed_is_on(flow))
        return OK;
    *step = fmin(*step, remaining);
    return prescribed_bound_step(flow, &flow->force.prescribed, step);
}

/* The update takes one source, which is the case's. A caller's goes into the rate before it. */
Status forced_update(Flow *flow, Stage stage, double share)
{
    Force *force = &flow->force;
    if (prescribed_is_on(flow)) {
        stage.source = &force->prescribed.source;
        TRY(modulation_at(&force->prescribed.modulation, stage.time, &stage.gain));
        TRY(prescribed_feed(flow, &force->prescribed, (Feed){stage.gain, share, NULL}));
    }
    if (force->added.acts && stage.rate_is_zero) {
        TRY(flow_zero(flow, flow->rate));
        stage.rate_is_zero = false;
    }
    if (band_is_on(flow))
        TRY(band_force_before_update(flow, &stage));
    if (force->added.acts)
        TRY(prescribed_feed(flow, &force->added, (Feed){1, share, flow->rate}));
    TRY(pipeline_update(flow->pipeline, &stage, flow->state, flow->rate));
    if (!band_is_on(flow))
        return OK;
    double power = 0;
    TRY(band_force_after_update(flow, &stage, &power));
    force->last.injection[VELOCITY_FIELD] += share * power;
    return OK;
}

Status forces_end_step(Flow *flow)
{
    return band_is_on(flow) ? band_force_end_step(flow) : OK;
}

/* A share of 0 leaves the last step's work as it is, and a weight of 0 the state. */
Status forces_add_to_rate(Flow *flow, Stage stage)
{
    const Force *force = &flow->force;
    if (prescribed_is_on(flow)) {
        TRY(modulation_at(&force->prescribed.modulation, stage.time, &stage.gain));
        TRY(prescribed_feed(flow, &force->prescribed, (Feed){stage.gain, 0, flow->rate}));
    }
    if (force->added.acts)
        TRY(prescribed_feed(flow, &force->added, (Feed){1, 0, flow->rate}));
    if (!band_is_on(flow))
        return OK;
    double power = 0;
    stage.carry = 1;
    stage.rate_is_zero = true;
    TRY(band_force_before_update(flow, &stage));
    return band_force_after_update(flow, &stage, &power);
}
