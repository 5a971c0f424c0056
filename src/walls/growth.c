#include "walls/growth.h"

/* The walls' power is known only at the two ends of a span, and the forces at a step's stages. */
static const double SOURCE_MARGIN = 2;

WallCeilings wall_ceilings_unknown(void)
{
    return (WallCeilings){.ceilings = ceilings_unknown()};
}

void wall_ceilings_raise(WallCeilings *bounds, const WallFlow *walls)
{
    for (int field = 0; field < MAX_FIELDS; field++)
        bounds->impulses[field] += walls->impulses[field];
}

static double size_of(const WallMeans *means, int field)
{
    return sqrt(wall_mean_square_of(means, field));
}

static double power_of(const WallMeans *means, int field)
{
    const WallAccount *account = &means->accounts[field];
    return field == VELOCITY_FIELD ? 2 * fabs(account->injection) : fabs(account->production);
}

static double raised_ceiling(const WallCeilings *bounds, const WallMeans *means, int field,
                             double span)
{
    const double power = fmax(bounds->powers[field], power_of(means, field));
    return hypot(bounds->ceilings.sizes[field], sqrt(SOURCE_MARGIN * span * power)) +
           SOURCE_MARGIN * bounds->impulses[field];
}

/* The velocity is also pushed by a fixed pressure gradient and by the buoyancy. */
static double present_ceiling(const WallCeilings *bounds, const Flow *flow, const WallMeans *means,
                              int field)
{
    const Physics *physics = &flow->settings.physics;
    const double span = flow->now.time - bounds->time;
    if (!ceilings_are_known(&bounds->ceilings))
        return INFINITY;
    double push = 0;
    if (field == VELOCITY_FIELD && !physics->walls.holds_bulk_velocity)
        push += fabs(physics->walls.pressure_gradient);
    if (field == VELOCITY_FIELD && physics->buoyancy.present)
        push += raised_ceiling(bounds, means, buoyancy_field(physics), span);
    return raised_ceiling(bounds, means, field, span) + SOURCE_MARGIN * span * push;
}

/* The solves multiply the rounding of a whole field, mean included, by up to nx². */
static double rounding_in(const Flow *flow, const WallMeans *means, int field)
{
    const Physics *physics = &flow->settings.physics;
    const double mean = field == VELOCITY_FIELD ? 0 : means->profiles[field].mean;
    double whole = hypot(size_of(means, field), mean);
    if (field == VELOCITY_FIELD && physics->buoyancy.present)
        whole += flow->now.last_step * fabs(means->profiles[buoyancy_field(physics)].mean);
    return ceiling_rounding(flow, whole * fmax(pow(flow->settings.grid.n[X] / 16., 2), 1));
}

Status wall_ceilings_renew(WallCeilings *bounds, const Flow *flow, const WallMeans *means)
{
    const Physics *physics = &flow->settings.physics;
    WallCeilings renewed = {.time = flow->now.time};
    for (int field = 0; field < field_count(physics); field = next_sized_field(physics, field)) {
        const double size = size_of(means, field);
        const double ceiling = present_ceiling(bounds, flow, means, field);
        if (size > ceiling + rounding_in(flow, means, field))
            return report_growth(flow, field, size, ceiling,
                                 "the time step is too long, or the grid too coarse");
        renewed.ceilings.sizes[field] = renewed_ceiling(ceiling, size);
        renewed.powers[field] = power_of(means, field);
    }
    *bounds = renewed;
    return OK;
}
