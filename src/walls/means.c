#include "walls/means.h"

#include "flow/forces.h"
#include "walls/stage.h"
#include "walls/step.h"

typedef struct {
    const Prescribed *at[FORCE_COUNT];
} Forces;

static Forces present_forces(const Flow *flow)
{
    return (Forces){{walls_force(flow, CASE_FORCE), walls_force(flow, CALLER_FORCE)}};
}

/* <(field - offset) force> and <force>. */
typedef struct {
    double power, mean;
} Push;

static Status find_push(WallFlow *walls, Forces forces, int field, double offset, Push *push)
{
    *push = (Push){0};
    for (int i = 0; i < FORCE_COUNT; i++) {
        const Prescribed *force = forces.at[i];
        if (!force || !force->source.fields[field])
            continue;
        double gain = 0;
        double sums[PAIR_SUMS];
        MeanProfile profile;
        TRY(modulation_at(&force->modulation, walls->flow->now.time, &gain));
        TRY(walls_pair_means(walls, state_field(walls, field), force->source.fields[field], offset,
                             sums));
        TRY(walls_mean_profile(walls, force->source.fields[field], &profile));
        push->power += gain * sums[PAIR_AB];
        push->mean += gain * profile.mean;
    }
    return OK;
}

/* The mean of d(weight × slope)/dx, for a weight with these values at the walls. */
static double through_walls(const Flow *flow, const MeanProfile *profile, double first, double last)
{
    return (last * profile->slopes[1] - first * profile->slopes[0]) / flow->settings.grid.length[X];
}

/* `push` is the mean force along y. */
static void add_drive(const Flow *flow, double push, WallMeans *means)
{
    const Physics *physics = &flow->settings.physics;
    const Walls *drive = &physics->walls;
    const MeanProfile stream = means->profiles[Y];
    const MeanProfile span = physics->is_2d ? (MeanProfile){0} : means->profiles[Z];
    const double balance = -physics->viscosity * through_walls(flow, &stream, 1, 1) - push -
                           2 * physics->rotation[X] * span.mean;
    means->pressure_gradient = drive->holds_bulk_velocity ? balance : drive->pressure_gradient;
    means->accounts[VELOCITY_FIELD].injection +=
        means->pressure_gradient * stream.mean +
        physics->viscosity * through_walls(flow, &stream, drive->speed[0], drive->speed[1]);
    const double shear =
        hypot(stream.slopes[0], span.slopes[0]) + hypot(stream.slopes[1], span.slopes[1]);
    means->friction_velocity = drive->kind == FREE_SLIP ? 0 : sqrt(physics->viscosity * shear / 2);
}

static Status measure_velocity(WallFlow *walls, Forces forces, WallMeans *means)
{
    const Physics *physics = &walls->flow->settings.physics;
    WallAccount *account = &means->accounts[VELOCITY_FIELD];
    Push pushes[3] = {{0}};
    double sums[PAIR_SUMS];
    for (int axis = X; axis < component_count(physics); axis++) {
        TRY(walls_mean_profile(walls, state_field(walls, axis), &means->profiles[axis]));
        TRY(walls_pair_means(walls, state_field(walls, axis), NULL, 0, sums));
        TRY(find_push(walls, forces, axis, 0, &pushes[axis]));
        account->amount += sums[PAIR_AA] / 2;
        account->dissipation += physics->viscosity * (sums[PAIR_ALONG_WALLS] + sums[PAIR_BB]);
        account->injection += pushes[axis].power;
        if (axis == X)
            means->normal_square = sums[PAIR_AA];
    }
    add_drive(walls->flow, pushes[Y].mean, means);
    if (!physics->buoyancy.present)
        return OK;
    TRY(walls_pair_means(walls, state_field(walls, X), state_field(walls, buoyancy_field(physics)),
                         0, sums));
    account->production = sums[PAIR_AB];
    return OK;
}

static Status measure_scalar(WallFlow *walls, Forces forces, int field, WallMeans *means)
{
    const Physics *physics = &walls->flow->settings.physics;
    const double *values = wall_values(physics, field);
    const double diffusivity = wall_diffusivity(physics, field);
    MeanProfile *profile = &means->profiles[field];
    double sums[PAIR_SUMS];
    Push push;
    TRY(walls_mean_profile(walls, state_field(walls, field), profile));
    const double mean = profile->mean;
    TRY(walls_pair_means(walls, state_field(walls, field), NULL, mean, sums));
    TRY(find_push(walls, forces, field, mean, &push));
    means->accounts[field] = (WallAccount){
        .amount = sums[PAIR_AA],
        .production = 2 * diffusivity *
                      through_walls(walls->flow, profile, values[0] - mean, values[1] - mean),
        .injection = 2 * push.power,
        .dissipation = 2 * diffusivity * (sums[PAIR_ALONG_WALLS] + sums[PAIR_BB])};
    return OK;
}

static Status take_accounts(WallFlow *walls, Forces forces, WallMeans *means)
{
    const Physics *physics = &walls->flow->settings.physics;
    *means = (WallMeans){0};
    for (int field = buoyancy_field(physics); field < field_count(physics); field++)
        TRY(measure_scalar(walls, forces, field, means));
    return measure_velocity(walls, forces, means);
}

Status walls_means(WallFlow *walls, WallMeans *means)
{
    TRY(take_accounts(walls, present_forces(walls->flow), means));
    return walls_divergence(walls, &means->divergence);
}

static double net_rate(const WallAccount *account)
{
    return account->production + account->injection - account->dissipation;
}

Status walls_step_with_budget(WallFlow *walls, double until, Budget *budget)
{
    const FlowTime *now = &walls->flow->now;
    if (now->steps % AUDIT_EVERY == 0)
        budget->shortest_step = SLIVER * now->last_step;
    else if (budget->shortest_step == 0)
        return walls_step(walls, until);
    const Forces forces = present_forces(walls->flow);
    WallMeans ends[2];
    TRY(take_accounts(walls, forces, &ends[0]));
    TRY(walls_step(walls, until));
    if (now->last_step < budget->shortest_step)
        return OK;
    TRY(take_accounts(walls, forces, &ends[1]));
    budget->shortest_step = 0;
    for (int field = 0; field < MAX_FIELDS; field++) {
        const WallAccount *before = &ends[0].accounts[field];
        const WallAccount *after = &ends[1].accounts[field];
        budget->residuals[field] = (after->amount - before->amount) / now->last_step -
                                   (net_rate(before) + net_rate(after)) / 2;
    }
    return OK;
}
