#include "walls/start.h"

#include "base/random.h"
#include "base/ranks.h"
#include "walls/fields.h"
#include "walls/step.h"

#include <complex.h>

/* Noise is smoothed over this share of the gap. */
static const double NOISE_SMOOTHING = 1. / 16;

/* A line between two wall values, and a parabola on it with this height in the middle. */
static Status set_profile(WallFlow *walls, int field, const double ends[2], double height)
{
    const double series[3] = {(ends[0] + ends[1] + height) / 2, (ends[1] - ends[0]) / 2,
                              -height / 2};
    return walls_set_series(walls, field, series, 3);
}

Status walls_start_conduction(WallFlow *walls, unsigned fields)
{
    const Physics *physics = &walls->flow->settings.physics;
    for (int field = buoyancy_field(physics); field < field_count(physics); field++)
        if (fields >> field & 1)
            TRY(set_profile(walls, field, wall_values(physics, field), 0));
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

static Status start_ekman(WallFlow *walls)
{
    const FlowSettings *settings = &walls->flow->settings;
    const int points = settings->grid.n[X];
    const int degrees = walls->flow->modes.count[X];
    double *v = walls->series;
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
    TRY(walls_set_series(walls, Y, v, degrees));
    TRY(walls_set_series(walls, Z, w, degrees));
    return walls_fit(walls);
}

Status walls_start_laminar(WallFlow *walls)
{
    Flow *flow = walls->flow;
    const Physics *physics = &flow->settings.physics;
    const Walls *drive = &physics->walls;
    const double bulk = drive->holds_bulk_velocity ? drive->bulk_velocity : 0;
    const double gap = flow->settings.grid.length[X];
    const double height = drive->holds_bulk_velocity
                              ? 1.5 * (bulk - (drive->speed[0] + drive->speed[1]) / 2)
                              : drive->pressure_gradient * gap * gap / (8 * physics->viscosity);
    TRY(flow_zero(flow, flow->state));
    TRY(walls_start_conduction(walls, ~0U));
    if (drive->kind == FREE_SLIP)
        return set_profile(walls, Y, (double[]){bulk, bulk}, 0);
    /* Below this, Ekman's formula loses more to rounding than the parabola leaves out. */
    return cabs(ekman_rate(&flow->settings)) > 1e-3 ? start_ekman(walls)
                                                    : set_profile(walls, Y, drive->speed, height);
}

typedef struct {
    Flow *flow;
    FieldSource source;
    int field;
    int planes_read;
} Reading;

/* Also leaves each plane's share of the mean square in the flow's scratch. */
static Status read_batch(void *context, const Batch *batch)
{
    Reading *reading = context;
    const Flow *flow = reading->flow;
    const int *n = flow->settings.grid.n;
    TRY(reading->source.reader(reading->source.context, reading->field, batch->planes,
                               batch->values));
    const PlaneField field = {.grid = flow->settings.grid, .values = batch->values};
    double *squares = flow->planes + reading->planes_read;
    reading->planes_read += batch->planes.count;
    TRY(flow_kernels(flow->device->kind, flow->settings.precision)
            ->sum_point_squares(flow->device, (Index){batch->planes.count, n[Y], n[Z]}, &field,
                                squares));
    for (int i = 0; i < batch->planes.count; i++)
        squares[i] *= chebyshev_weight(n[X], batch->planes.first + i) / n[Y] / n[Z];
    return OK;
}

/* Replaces the source's fields in the flow's rate. `squares` gets their mean squares as read. */
static Status read_fields(WallFlow *walls, FieldSource source, double squares[MAX_FIELDS])
{
    Flow *flow = walls->flow;
    const Physics *physics = &flow->settings.physics;
    for (int field = 0; field < field_count(physics); field++) {
        squares[field] = 0;
        if (!(source.fields >> field & 1))
            continue;
        Reading reading = {flow, source, field, 0};
        const Visit visit = {.to = flow_field(flow, flow->rate, field),
                             .to_count = 1,
                             .visitor = read_batch,
                             .context = &reading};
        TRY(pipeline_visit(flow->pipeline, &visit));
        TRY(reduce_planes(flow->comm, flow->planes, reading.planes_read, 1, 0, &squares[field]));
        if (!isfinite(squares[field]))
            return FAIL(BAD_INPUT, "%s has values that are not finite, or too large",
                        field_name(physics, field));
    }
    return walls_make_real(walls, flow->rate, field_count(physics));
}

static Status copy_fields(const Flow *flow, void *to, const void *from)
{
    return device_copy(flow->device, to, from,
                       field_count(&flow->settings.physics) * flow_field_bytes(flow));
}

/* The fields that go together from this one on. */
static int part_count(const Physics *physics, int field)
{
    return field == VELOCITY_FIELD ? component_count(physics) : 1;
}

/* Of the fields that have just been read into the rate. */
static Status find_unresolved(WallFlow *walls, const double *squares, Removed *removed)
{
    Flow *flow = walls->flow;
    const Physics *physics = &flow->settings.physics;
    for (int field = 0; field < field_count(physics); field += part_count(physics, field)) {
        double whole = 0;
        double retained = 0;
        for (int i = 0; i < part_count(physics, field); i++)
            whole += squares[field + i];
        TRY(walls_mean_square(walls, flow_field(flow, flow->rate, field),
                              part_count(physics, field), &retained));
        const double share = whole > 0 ? retained / whole : 1;
        removed[field] = (Removed){.unresolved = fmax(1 - share, 0),
                                   .is_all = is_rounding(share, flow->settings.precision)};
    }
    return OK;
}

/* The larger of a field's mean squares on the two planes next to the walls. */
static Status square_at_walls(WallFlow *walls, const void *field, double *square)
{
    const Flow *flow = walls->flow;
    const Modes *modes = &flow->modes;
    const int nx = modes->grid.n[X];
    const int planes[] = {1, nx - 1, nx};
    double sums[COUNT_OF(planes)][PAIR_SUMS];
    WallPair pair;
    TRY(walls_pair(walls, field, field, &pair));
    for (int i = 0; i < COUNT_OF(planes); i++) {
        const Index extent = {modes->rows.count, planes[i], modes->count[Z]};
        TRY(field_kernels_of(walls)->sum_pair(flow->device, extent, &pair, flow->planes));
        TRY(reduce_planes(flow->comm, flow->planes, modes->rows.count, PAIR_SUMS, 0, sums[i]));
    }
    *square = fmax(sums[0][PAIR_AA], sums[2][PAIR_AA] - sums[1][PAIR_AA]) / chebyshev_weight(nx, 0);
    return OK;
}

/* The rate holds a field as it was, and the state as it is. */
static Status find_change(WallFlow *walls, int field, Removed *removed, double *missed)
{
    const int count = part_count(&walls->flow->settings.physics, field);
    void *was = flow_field(walls->flow, walls->flow->rate, field);
    double before = 0;
    double after = 0;
    double change = 0;
    TRY(walls_mean_square(walls, was, count, &before));
    TRY(walls_mean_square(walls, state_field(walls, field), count, &after));
    TRY(walls_add(walls, was, -1, state_field(walls, field), count));
    TRY(walls_mean_square(walls, was, count, &change));
    TRY(square_at_walls(walls, was, missed));
    *missed = before > 0 ? sqrt(*missed / before) : 0;
    removed->divergent = change > 0 ? change / fmax(before, after) : 0;
    /* The walls may add a flow of their own, so what is left is <was . is>. */
    removed->is_all |= before > 0 && is_rounding((before + after - change) / (2 * before),
                                                 walls->flow->settings.precision);
    return OK;
}

Status walls_project(WallFlow *walls, Removed *removed, double missed[MAX_FIELDS])
{
    const Flow *flow = walls->flow;
    const Physics *physics = &flow->settings.physics;
    TRY(copy_fields(flow, flow->rate, flow->state));
    TRY(walls_fit(walls));
    for (int field = 0; field < field_count(physics); field += part_count(physics, field))
        TRY(find_change(walls, field, &removed[field], &missed[field]));
    return OK;
}

Status walls_start_from(WallFlow *walls, FieldSource source, Removed *removed)
{
    Flow *flow = walls->flow;
    double squares[MAX_FIELDS] = {0};
    TRY(flow_zero(flow, flow->rate));
    TRY(read_fields(walls, source, squares));
    TRY(find_unresolved(walls, squares, removed));
    return copy_fields(flow, flow->state, flow->rate);
}

Status walls_set_fields(WallFlow *walls, FieldSource source)
{
    const Flow *flow = walls->flow;
    double squares[MAX_FIELDS];
    TRY(copy_fields(flow, flow->rate, flow->state));
    TRY(read_fields(walls, source, squares));
    TRY(copy_fields(flow, flow->state, flow->rate));
    return walls_fit(walls);
}

Status walls_add_noise(WallFlow *walls, double size, int64_t seed)
{
    const Flow *flow = walls->flow;
    const int count = component_count(&flow->settings.physics);
    const WallFields noise = {.modes = flow->modes,
                              .to = flow->rate,
                              .count = count,
                              .key = random_key(seed, NOISE_STREAM)};
    double mean_square = 0;
    TRY(field_kernels_of(walls)->fill_noise(flow->device, modes_extent(&flow->modes), &noise));
    TRY(walls_smooth(walls, flow->rate, NOISE_SMOOTHING * flow->settings.grid.length[X]));
    TRY(walls_mean_square(walls, flow->rate, count, &mean_square));
    if (mean_square == 0)
        return FAIL(BAD_INPUT, "initial.noise: the grid has no modes along the walls");
    return walls_add(walls, flow->state, size / sqrt(mean_square), flow->rate, count);
}

/* Keeps the fields that have just been read. `memory` has each field's, or NULL until it is taken.
 */
static Status keep_force(Flow *flow, unsigned fields, const double *squares, Prescribed *force,
                         void **memory)
{
    const Physics *physics = &flow->settings.physics;
    force->pool.device = flow->device;
    for (int field = 0; field < field_count(physics); field++)
        if (fields >> field & 1 && !memory[field])
            memory[field] = pool_take(&force->pool, flow_field_bytes(flow));
    TRY(agree(flow->comm, force->pool.status));
    force->acts = false;
    force->source = (SourceTerms){.box = flow->modes};
    for (int field = 0; field < field_count(physics); field++) {
        double *size = &force->sizes[field < buoyancy_field(physics) ? VELOCITY_FIELD : field];
        force->sizes[field] = 0;
        *size = hypot(*size, sqrt(squares[field]));
        if (squares[field] == 0)
            continue;
        force->acts = true;
        force->source.fields[field] = memory[field];
        TRY(device_copy(flow->device, memory[field], flow_field(flow, flow->rate, field),
                        flow_field_bytes(flow)));
    }
    return OK;
}

Status walls_set_force(WallFlow *walls, FieldSource source, Modulation modulation, Removed *removed)
{
    Flow *flow = walls->flow;
    Prescribed *force = &flow->force.prescribed;
    modulation_release(&force->modulation);
    pool_release(&force->pool);
    *force = (Prescribed){.modulation = modulation};
    double squares[MAX_FIELDS] = {0};
    TRY(flow_zero(flow, flow->rate));
    TRY(read_fields(walls, source, squares));
    TRY(find_unresolved(walls, squares, removed));
    return keep_force(flow, source.fields, squares, force, (void *[MAX_FIELDS]){0});
}

Status walls_set_added_force(WallFlow *walls, FieldSource source)
{
    Flow *flow = walls->flow;
    double squares[MAX_FIELDS] = {0};
    TRY(read_fields(walls, source, squares));
    return keep_force(flow, source.fields, squares, &flow->force.added, flow->force.added_fields);
}
