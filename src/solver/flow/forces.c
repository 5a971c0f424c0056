#include "solver/flow/forces.h"

#include "solver/flow/driver.h"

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

Status modulation_at(const Prescribed *force, double time, double *gain)
{
    const double point[] = {[TIME_VARIABLE] = time};
    *gain = force->modulation ? expression_at(force->modulation, point) : 1;
    return isfinite(*gain) ? OK : FAIL(FAILED, "forcing.modulation is not finite at t = %g", time);
}

Status force_gain(Flow *flow, const Prescribed *force, double time, double *gain)
{
    TRY(modulation_at(force, time, gain));
    double *sizes = flow->force.last.size;
    for (int field = 0; field < MAX_FIELDS; field++)
        sizes[field] = fmax(sizes[field], fabs(*gain) * force->sizes[field]);
    return OK;
}
