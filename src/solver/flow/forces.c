#include "solver/flow/forces.h"

#include <float.h>

/* Times that differ by less than this share are the same, as 0.3 and 3 × 0.1 are. */
static const double SAME_TIME = 1e-12;

/* A step that holds a jump shrinks to this share of its length, and no further. */
static const double SHORTEST = 1e-7;

/* The far tail of a pulse counts as rounding below this gain. */
static const double FAINTEST = 1e-20;

static double end_of(const Forcing *forcing)
{
    return forcing->until > 0 ? forcing->until : INFINITY;
}

static bool is_before_end(const Flow *flow)
{
    return flow->now.time < end_of(&flow->settings.forcing) * (1 - SAME_TIME);
}

bool band_is_on(const Flow *flow)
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

const Prescribed *given_force(const Flow *flow, int number)
{
    if (number == CASE_FORCE)
        return prescribed_is_on(flow) ? &flow->force.prescribed : NULL;
    return flow->force.added.acts ? &flow->force.added : NULL;
}

Status force_gain(Flow *flow, const Prescribed *force, double time, double *gain)
{
    TRY(modulation_at(&force->modulation, time, gain));
    double *sizes = flow->force.last.size;
    for (int field = 0; field < MAX_FIELDS; field++)
        sizes[field] =
            fmax(sizes[field], fmax(fabs(*gain), FAINTEST / DBL_EPSILON) * force->sizes[field]);
    return OK;
}

/* The angle that a force may turn through in a step: 0.3 with rk4, for 21 steps a period. */
static double largest_angle(const Flow *flow)
{
    return fmin(0.09 * flow->scheme.stability_limit, flow->settings.cfl / 4);
}

/* At a gain of 1, the force moves a fluid at rest across two cells or so in 1 / this time. Nothing
 * else says how far apart the samples of a modulation may lie while it is zero. */
static double push_rate(const Flow *flow, const Prescribed *force)
{
    double push = 0;
    double cells = 0;
    FOR_EACH_FIELD(field, &flow->fields)
        push += force->sizes[field->first];
    for (int axis = X; axis <= Z; axis++)
        cells += inverse_spacing(&flow->modes, axis);
    return sqrt(push * cells) / 2;
}

/* Beside a jump the modulation is as large as it is a little way off. */
static Status refuse_pole(const Modulation *modulation, double time, double span, double peak)
{
    double before = 0;
    double after = 0;
    TRY(modulation_at(modulation, fmax(time - 1e4 * span, 0), &before));
    TRY(modulation_at(modulation, time + 1e4 * span, &after));
    const double beside = fmin(fabs(before), fabs(after));
    if (beside == 0 || peak <= 30 * fmax(fabs(before), fabs(after)))
        return OK;
    return FAIL(FAILED,
                "forcing.modulation grows without bound at t = %.9g, so the time step shrinks "
                "without end",
                time);
}

static Status follow_modulation(const Flow *flow, const Prescribed *force, Lookahead *ahead)
{
    const Modulation *modulation = &force->modulation;
    const double time = flow->now.time;
    const double angle = largest_angle(flow);
    ahead->step = fmin(ahead->step, angle / push_rate(flow, force));
    const double shortest = fmax(SHORTEST * ahead->step, 1e-12 * time);
    Swing swing;
    double amplitude = FAINTEST;
    for (;;) {
        TRY(modulation_swing(modulation, time, ahead->step, &swing));
        amplitude = fmax(amplitude, swing.peak);
        const double turned = swing_angle(&swing, amplitude);
        if (turned <= angle * (1 + EDGE_SLACK))
            break;
        ahead->nears_pulse = true;
        ahead->crosses_jump = ahead->step <= shortest;
        if (ahead->crosses_jump)
            return refuse_pole(modulation, time, ahead->step, swing.peak);
        ahead->step *= fmax(0.95 * angle / turned, 0.5);
    }
    double before = 0;
    double now = 0;
    TRY(modulation_at(modulation, time - 1e-6 * flow->now.last_step, &before));
    TRY(modulation_at(modulation, time, &now));
    ahead->follows_jump = fabs(now - before) > amplitude / 100;
    return OK;
}

Status forces_look_ahead(Flow *flow, Lookahead *ahead)
{
    const Prescribed *force = given_force(flow, CASE_FORCE);
    double frequency = 0;
    if (flow->basis->force_frequency)
        TRY(flow->basis->force_frequency(flow, &frequency));
    ahead->step = fmin(ahead->step, largest_angle(flow) / frequency);
    if (!force || !force->modulation.at || force->modulation.is_steady)
        return OK;
    return follow_modulation(flow, force, ahead);
}
