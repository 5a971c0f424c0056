#include "solver/chebyshev/start.h"

#include "platform/base/points.h"
#include "platform/base/random.h"
#include "platform/base/ranks.h"
#include "solver/chebyshev/fields.h"
#include "solver/chebyshev/step.h"

#include <complex.h>

/* Noise is smoothed over this share of the gap. */
static const double NOISE_SMOOTHING = 1. / 16;

/* A line between two wall values, and a parabola on it with this height in the middle. */
static Status set_profile(Flow *flow, int field, const double ends[2], double height)
{
    const double series[3] = {(ends[0] + ends[1] + height) / 2, (ends[1] - ends[0]) / 2,
                              -height / 2};
    return walls_set_series(flow, field, series, 3);
}

Status walls_start_conduction(Flow *flow, unsigned components)
{
    FOR_EACH_FIELD(field, &flow->fields)
        if (!field->is_solenoidal && components & components_of(field))
            TRY(set_profile(flow, field->first, field->wall_values, 0));
    return OK;
}

/* λ h, where λ² = 2iΩ/ν and h is half the gap. Only rotation about x acts on a plane flow. */
static double complex ekman_rate(const FlowSettings *settings)
{
    const Physics *physics = &settings->physics;
    return csqrt(2 * I * physics->rotation[X] / physics->viscosity) * settings->grid.length[X] / 2;
}

/* q = v + i w obeys ν q'' - 2iΩ q - dp/dy = 0. `s` runs from -1 to 1 across the gap. */
static double complex ekman_velocity(const FlowSettings *settings, double s)
{
    const Walls *drive = &settings->physics.walls;
    const double complex rate = ekman_rate(settings);
    const double complex response = 1 / (2 * I * settings->physics.rotation[X]);
    const double speed = (drive->speed[0] + drive->speed[1]) / 2;
    const double complex mean_of_even = ctanh(rate) / rate;
    const double gradient = drive->holds_bulk_velocity
                                ? (drive->bulk_velocity - speed * creal(mean_of_even)) /
                                      creal(response * (1 - mean_of_even))
                                : drive->pressure_gradient;
    const double complex rising = cexp(rate * (s - 1));
    const double complex falling = cexp(-rate * (s + 1));
    const double complex even = (rising + falling) / (1 + cexp(-2 * rate));
    const double complex odd = (rising - falling) / (1 - cexp(-2 * rate));
    return gradient * response * (1 - even) + speed * even +
           (drive->speed[1] - drive->speed[0]) / 2 * odd;
}

static Status start_ekman(Flow *flow)
{
    const FlowSettings *settings = &flow->settings;
    const int points = settings->grid.n[X];
    const int degrees = flow->modes.count[X];
    double *v = wall_memory(flow)->series;
    double *w = v + degrees;
    for (int n = 0; n < degrees; n++)
        v[n] = w[n] = 0;
    for (int i = 0; i < points; i++) {
        const double angle = PI * (i + 0.5) / points;
        const double complex q = ekman_velocity(settings, cos(angle)) / points;
        for (int n = 0; n < degrees; n++) {
            v[n] += (n == 0 ? 1 : 2) * cos(n * angle) * creal(q);
            w[n] += (n == 0 ? 1 : 2) * cos(n * angle) * cimag(q);
        }
    }
    TRY(walls_set_series(flow, Y, v, degrees));
    TRY(walls_set_series(flow, Z, w, degrees));
    return walls_fit(flow, flow->state);
}

Status walls_start_laminar(Flow *flow)
{
    const Physics *physics = &flow->settings.physics;
    const Walls *drive = &physics->walls;
    const double bulk = drive->holds_bulk_velocity ? drive->bulk_velocity : 0;
    const double gap = flow->settings.grid.length[X];
    const double height = drive->holds_bulk_velocity
                              ? 1.5 * (bulk - (drive->speed[0] + drive->speed[1]) / 2)
                              : drive->pressure_gradient * gap * gap / (8 * physics->viscosity);
    TRY(flow_zero(flow, flow->state));
    TRY(walls_start_conduction(flow, ~0U));
    if (drive->kind == FREE_SLIP)
        return set_profile(flow, Y, (double[]){bulk, bulk}, 0);
    /* Below this, Ekman's formula loses more to rounding than the parabola leaves out. */
    return cabs(ekman_rate(&flow->settings)) > 1e-3 ? start_ekman(flow)
                                                    : set_profile(flow, Y, drive->speed, height);
}

/* The larger of a field's mean squares on the two planes next to the walls. */
static Status square_at_walls(Flow *flow, const void *field, double *square)
{
    const Modes *modes = &flow->modes;
    const int nx = modes->grid.n[X];
    const int planes[] = {1, nx - 1, nx};
    double sums[COUNT_OF(planes)][PAIR_SUMS];
    WallPair pair;
    TRY(walls_pair(flow, field, field, &pair));
    for (int i = 0; i < COUNT_OF(planes); i++) {
        const Index extent = {modes->rows.count, planes[i], modes->count[Z]};
        TRY(sum_wall_pair(flow->device, flow->settings.precision, extent, &pair, flow->planes));
        TRY(reduce_planes(flow->comm, flow->planes, modes->rows.count, PAIR_SUMS, 0, sums[i]));
    }
    *square =
        fmax(sums[0][PAIR_AA], sums[2][PAIR_AA] - sums[1][PAIR_AA]) / plane_weight(&modes->grid, 0);
    return OK;
}

/* The rate holds a field as it was, and the state as it is. */
static Status find_change(Flow *flow, const Field *whole, ProjectionLoss *removed)
{
    const int field = whole->first;
    const int count = whole->count;
    double missed = 0;
    void *was = flow_field(flow, flow->rate, field);
    double before = 0;
    double after = 0;
    double change = 0;
    TRY(walls_mean_square(flow, was, count, &before));
    TRY(walls_mean_square(flow, state_field(flow, field), count, &after));
    TRY(walls_add(flow, was, -1, state_field(flow, field), count));
    TRY(walls_mean_square(flow, was, count, &change));
    TRY(square_at_walls(flow, was, &missed));
    removed->missed = before > 0 ? sqrt(missed / before) : 0;
    removed->divergent = change > 0 ? change / fmax(before, after) : 0;
    /* The walls may add a flow of their own, so what is left is <was . is>. */
    removed->is_all |= before > 0 && is_rounding((before + after - change) / (2 * before),
                                                 flow->settings.precision);
    return OK;
}

Status walls_project(Flow *flow, void *fields, unsigned components, ProjectionLoss *removed)
{
    (void)components;
    if (!removed)
        return walls_fit(flow, fields);
    TRY(flow_copy(flow, flow->rate, fields));
    TRY(walls_fit(flow, fields));
    FOR_EACH_FIELD(field, &flow->fields)
        TRY(find_change(flow, field, &removed[field->first]));
    return OK;
}

Status walls_add_noise(Flow *flow, double size, int64_t seed)
{
    const int count = component_count(&flow->settings.physics);
    const WallFields noise = {.modes = flow->modes,
                              .to = flow->rate,
                              .count = count,
                              .key = random_key(seed, NOISE_STREAM)};
    double mean_square = 0;
    TRY(fill_wall_noise(flow->device, flow->settings.precision, modes_extent(&flow->modes),
                        &noise));
    TRY(walls_smooth(flow, flow->rate, NOISE_SMOOTHING * flow->settings.grid.length[X]));
    TRY(walls_mean_square(flow, flow->rate, count, &mean_square));
    if (mean_square == 0)
        return FAIL(BAD_INPUT, "initial.noise: the grid has no modes along the walls");
    return walls_add(flow, flow->state, size / sqrt(mean_square), flow->rate, count);
}
