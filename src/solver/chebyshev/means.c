#include "solver/chebyshev/means.h"

#include "solver/flow/forces.h"

/* <(field - offset) force> and <force>. */
typedef struct {
    double power, mean;
} Push;

static Status find_push(Flow *flow, int field, double offset, Push *push)
{
    *push = (Push){0};
    for (int i = 0; i < FORCE_COUNT; i++) {
        const Prescribed *force = given_force(flow, i);
        if (!force || !force->source.fields[field])
            continue;
        double gain = 0;
        double sums[PAIR_SUMS];
        MeanProfile profile;
        TRY(modulation_at(force, flow->now.time, &gain));
        TRY(walls_pair_means(flow, state_field(flow, field), force->source.fields[field], offset,
                             sums));
        TRY(walls_mean_profile(flow, force->source.fields[field], &profile));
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
    means->budgets[VELOCITY_FIELD].injection +=
        means->pressure_gradient * stream.mean +
        physics->viscosity * through_walls(flow, &stream, drive->speed[0], drive->speed[1]);
    const double shear =
        hypot(stream.slopes[0], span.slopes[0]) + hypot(stream.slopes[1], span.slopes[1]);
    means->friction_velocity = drive->kind == FREE_SLIP ? 0 : sqrt(physics->viscosity * shear / 2);
}

static Status measure_velocity(Flow *flow, WallMeans *means)
{
    const Physics *physics = &flow->settings.physics;
    WallBudget *budget = &means->budgets[VELOCITY_FIELD];
    Push pushes[3] = {{0}};
    double sums[PAIR_SUMS];
    for (int axis = X; axis < component_count(physics); axis++) {
        TRY(walls_mean_profile(flow, state_field(flow, axis), &means->profiles[axis]));
        TRY(walls_pair_means(flow, state_field(flow, axis), NULL, 0, sums));
        TRY(find_push(flow, axis, 0, &pushes[axis]));
        budget->amount += sums[PAIR_AA] / 2;
        budget->dissipation += physics->viscosity * (sums[PAIR_ALONG_WALLS] + sums[PAIR_BB]);
        budget->injection += pushes[axis].power;
        if (axis == X)
            means->normal_square = sums[PAIR_AA];
    }
    add_drive(flow, pushes[Y].mean, means);
    if (!physics->buoyancy.present)
        return OK;
    TRY(walls_pair_means(flow, state_field(flow, X), flow_buoyancy(flow), 0, sums));
    budget->production = sums[PAIR_AB];
    return OK;
}

static Status measure_scalar(Flow *flow, const Field *scalar, WallMeans *means)
{
    const int field = scalar->first;
    const double *values = scalar->wall_values;
    const double diffusivity = scalar->diffusivity;
    MeanProfile *profile = &means->profiles[field];
    double sums[PAIR_SUMS];
    Push push;
    TRY(walls_mean_profile(flow, state_field(flow, field), profile));
    const double mean = profile->mean;
    TRY(walls_pair_means(flow, state_field(flow, field), NULL, mean, sums));
    TRY(find_push(flow, field, mean, &push));
    means->budgets[field] =
        (WallBudget){.amount = sums[PAIR_AA],
                     .production = 2 * diffusivity *
                                   through_walls(flow, profile, values[0] - mean, values[1] - mean),
                     .injection = 2 * push.power,
                     .dissipation = 2 * diffusivity * (sums[PAIR_ALONG_WALLS] + sums[PAIR_BB])};
    return OK;
}

Status walls_means(Flow *flow, WallMeans *means)
{
    *means = (WallMeans){0};
    FOR_EACH_FIELD(field, &flow->fields)
        TRY(field->is_solenoidal ? measure_velocity(flow, means)
                                 : measure_scalar(flow, field, means));
    return walls_divergence(flow, &means->divergence);
}
