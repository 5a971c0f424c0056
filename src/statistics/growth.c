#include "statistics/growth.h"

#include "equations/shells.h"

#include <float.h>
#include <stdio.h>

enum { RENEW_EVERY = 10 };

/* What a size may gain from the scheme's error, over any span: 1% of the energy. */
static const double HEADROOM = 1.005;
/* A source's share is only known to the scheme's order. */
static const double SOURCE_MARGIN = 1.1;
/* The aliases that phase shifts leave do not conserve, and in a field without diffusion they move
 * its size by some thousandths a step. A stable step may gain this, times its CFL number. */
static const double ALIAS_GAIN = 0.01;
/* Roundings of a whole field, mean included, that the steps between two renewals may add. */
static const double ROUNDINGS = 256;

static double length_of(const double vector[3])
{
    return hypot(hypot(vector[X], vector[Y]), vector[Z]);
}

static double buoyancy_frequency(const Physics *physics)
{
    return physics->buoyancy.present ? physics->buoyancy.frequency : 0;
}

double ceiling_rounding(const Flow *flow, double size)
{
    return ROUNDINGS * (precision_epsilon(flow->settings.precision) * size + FLT_MIN);
}

Ceilings ceilings_unknown(void)
{
    return (Ceilings){{[VELOCITY_FIELD] = -1}};
}

bool ceilings_are_known(const Ceilings *ceilings)
{
    return ceilings->sizes[VELOCITY_FIELD] >= 0;
}

/* For each cell that the flow crosses, no retained mode turns by more than 2π/3, or in a sphere by
 * √2 times that. */
static bool may_be_unstable(const Flow *flow)
{
    const double reach = 2 * PI / 3 * (flow->settings.grid.dealias == PHASE_SHIFT ? sqrt(2) : 1);
    const double turn =
        reach * flow->now.last_cfl + wave_frequency(&flow->settings.physics) * flow->now.last_step;
    return turn > scheme_stability_limit(flow->settings.scheme);
}

/* What the force can have added to <u.u + B.B>. Under stiff damping the stages miss some of its
 * work, but no more than it would do on a fluid at rest. */
static double forced_gain(const Flow *flow)
{
    const ForceWork *work = &flow->force.last;
    const double step = flow->now.last_step;
    double gain = 2 * fmax(work->restored, 0);
    for (int field = 0; field < buoyancy_field(&flow->settings.physics); field++)
        gain += 2 * step * fmax(work->injection[field], 0) + pow(step * work->size[field], 2);
    return SOURCE_MARGIN * gain;
}

void ceilings_raise(Ceilings *ceilings, const Flow *flow)
{
    const Physics *physics = &flow->settings.physics;
    const double *sources = flow->force.last.size;
    const double step = SOURCE_MARGIN * flow->now.last_step;
    const double forced = sqrt(forced_gain(flow));
    const double rounded = ceiling_rounding(flow, length_of(physics->magnetic.mean)) / RENEW_EVERY;
    if (flow->settings.grid.dealias == PHASE_SHIFT && !may_be_unstable(flow))
        for (int field = 0; field < MAX_FIELDS; field++)
            ceilings->sizes[field] *= 1 + ALIAS_GAIN * flow->now.last_cfl;
    double *speed = &ceilings->sizes[VELOCITY_FIELD];
    *speed = hypot(*speed, forced) + rounded;
    if (physics->buoyancy.present) {
        const double frequency = physics->buoyancy.frequency;
        double *lift = &ceilings->sizes[buoyancy_field(physics)];
        *lift = hypot(*lift, frequency * forced) + frequency * rounded +
                step * sources[buoyancy_field(physics)];
        *speed += step * *lift;
    }
    for (int i = 0; i < physics->scalar_count; i++) {
        const int field = scalar_field(physics, i);
        ceilings->sizes[field] +=
            step * (length_of(physics->scalars[i].gradient) * *speed + sources[field]);
    }
}

bool ceilings_are_due(const Flow *flow)
{
    return flow->now.steps % RENEW_EVERY == 0 || may_be_unstable(flow);
}

typedef struct {
    double size, with_mean;
    double loss; /* of the size's square, per unit time */
} Account;

static Account account_of(const Physics *physics, const Means *means, int field)
{
    const double speed = sqrt(2 * (means->energy + means->magnetic.energy));
    const double loss = 2 * (total_dissipation(means) + means->magnetic.dissipation);
    if (field == VELOCITY_FIELD)
        return (Account){speed, speed, loss};
    const ScalarMeans *own = &means->fields[field];
    if (field >= scalar_field(physics, 0))
        return (Account){sqrt(own->variance), sqrt(own->mean_square), own->dissipation};
    const double frequency = buoyancy_frequency(physics);
    const double size = hypot(sqrt(own->mean_square), frequency * speed);
    return (Account){size, size, own->dissipation + frequency * frequency * loss};
}

int next_sized_field(const Physics *physics, int field)
{
    return field == VELOCITY_FIELD ? buoyancy_field(physics) : field + 1;
}

Status report_growth(const Flow *flow, int field, double size, double ceiling, const char *cause)
{
    const Physics *physics = &flow->settings.physics;
    char name[SCALAR_NAME_SIZE + 32] = "energy";
    double unit = 0.5;
    if (field != VELOCITY_FIELD) {
        const bool is_scalar = field >= scalar_field(physics, 0);
        const double frequency = is_scalar ? 0 : buoyancy_frequency(physics);
        if (frequency > 0)
            snprintf(name, sizeof name, "total energy");
        else
            snprintf(name, sizeof name, "variance of %s", field_name(physics, field));
        unit = frequency > 0 ? 0.5 / (frequency * frequency) : 1;
    }
    const bool is_fixed = flow->settings.step > 0;
    return FAIL(FAILED,
                "the %s is %.4g at t = %g, but its sources explain at most %.4g: %s. "
                "Step %ld had a CFL number of %.3g. Run the same case again with a "
                "time.%s below %g, and it goes on from its last checkpoint, if it has one",
                name, unit * size * size, flow->now.time, unit * ceiling * ceiling, cause,
                (long)flow->now.steps, flow->now.last_cfl, is_fixed ? "step" : "cfl",
                is_fixed ? flow->settings.step : flow->settings.cfl);
}

Status ceilings_check(const Ceilings *ceilings, const Flow *flow, const Means *means)
{
    const Physics *physics = &flow->settings.physics;
    if (!ceilings_are_known(ceilings))
        return OK;
    for (int field = 0; field < field_count(physics); field = next_sized_field(physics, field)) {
        const Account account = account_of(physics, means, field);
        if (account.size > ceilings->sizes[field] + ceiling_rounding(flow, account.with_mean))
            return report_growth(flow, field, account.size, ceilings->sizes[field],
                                 "the time step is too long");
    }
    return OK;
}

/* An instability can settle where diffusion takes all that it gives. So after a step that may have
 * been unstable, the ceilings also pay half of what diffusion takes at the step's end. */
static void charge_losses(Ceilings *ceilings, const Flow *flow, const Means *means)
{
    const Physics *physics = &flow->settings.physics;
    for (int field = 0; field < field_count(physics); field = next_sized_field(physics, field)) {
        const double lost = account_of(physics, means, field).loss * flow->now.last_step / 2;
        ceilings->sizes[field] = sqrt(fmax(pow(ceilings->sizes[field], 2) - lost, 0));
    }
}

double renewed_ceiling(double ceiling, double size)
{
    return fmin(fmax(ceiling, size), HEADROOM * size);
}

Status ceilings_renew(Ceilings *ceilings, const Flow *flow, const Means *means)
{
    const Physics *physics = &flow->settings.physics;
    const bool are_known = ceilings_are_known(ceilings);
    if (are_known && may_be_unstable(flow))
        charge_losses(ceilings, flow, means);
    TRY(ceilings_check(ceilings, flow, means));
    for (int field = 0; field < field_count(physics); field = next_sized_field(physics, field)) {
        const double size = account_of(physics, means, field).size;
        const double ceiling = are_known ? ceilings->sizes[field] : INFINITY;
        ceilings->sizes[field] = renewed_ceiling(ceiling, size);
    }
    return OK;
}
