#include "solver/fourier/band_force.h"

#include "platform/base/random.h"
#include "platform/base/ranks.h"
#include "solver/flow/forces.h"
#include "solver/fourier/band_force_kernels.h"

/* A band with less than this share of the energy may hold nothing but single precision's rounding.
 */
static const double EMPTY_BAND = 1e-12;

static size_t band_vector_bytes(const Flow *flow)
{
    return component_count(&flow->settings.physics) * modes_per_field(&flow->force.band.box) *
           complex_bytes(flow->settings.precision);
}

Status band_force_open(Flow *flow)
{
    const Forcing *forcing = &flow->settings.forcing;
    Force *force = &flow->force;
    if (!has_band(forcing))
        return flow->pool.status;
    force->band = band_of(&flow->modes, forcing->band);
    force->kept = pool_take(&flow->pool, 2 * band_vector_bytes(flow));
    if (forcing->kind == RANDOM_FORCE)
        force->random = pool_take(&flow->pool, band_vector_bytes(flow));
    if (force->random)
        force->mode_count = band_mode_count(&force->band);
    return flow->pool.status;
}

/* For the state between two steps. */
static BandWork work_on(const Flow *flow)
{
    return (BandWork){.modes = flow->modes,
                      .band = flow->force.band,
                      .state = flow->state,
                      .rate = flow->rate,
                      .velocity = flow->force.kept,
                      .earlier_rate = (char *)flow->force.kept + band_vector_bytes(flow),
                      .force = flow->force.random ? flow->force.random : flow->force.kept,
                      .momentum = flow->system.equations[0],
                      .stage = {.rate_is_zero = true}};
}

static Index box_extent(const Flow *flow)
{
    return modes_extent(&flow->force.band.box);
}

static Status sum_band(Flow *flow, const BandWork *work, double sums[BAND_SUMS])
{
    const Index box = box_extent(flow);
    TRY(sum_band_rows(flow->device, flow->settings.precision, box, work, flow->planes));
    return reduce_planes(flow->comm, flow->planes, (int)box.i, BAND_SUMS, 0, sums);
}

static Status measure_band(Flow *flow, double sums[BAND_SUMS])
{
    const BandWork work = work_on(flow);
    TRY(keep_band(flow->device, flow->settings.precision, box_extent(flow), &work));
    return sum_band(flow, &work, sums);
}

static Status hold_energy(Flow *flow)
{
    double sums[BAND_SUMS];
    TRY(measure_band(flow, sums));
    BandWork work = work_on(flow);
    work.gain = sqrt(2 * flow->force.energy / sums[BAND_SQUARE]);
    return rescale_band(flow->device, flow->settings.precision, box_extent(flow), &work);
}

/* <f.f> */
static double random_variance(const Forcing *forcing)
{
    return forcing->power / forcing->correlation_time;
}

/* The Ornstein-Uhlenbeck process after a time, exactly. `number` is the step that it is for. */
static Status renew_force(Flow *flow, int64_t number, double time)
{
    const Forcing *forcing = &flow->settings.forcing;
    const double age = time / forcing->correlation_time;
    const double mode_variance = random_variance(forcing) / (double)flow->force.mode_count;
    BandWork work = work_on(flow);
    work.draw = (Draw){.key = random_key(random_key(forcing->seed, FORCE_STREAM), number),
                       .memory = exp(-age),
                       .spread = sqrt(-expm1(-2 * age) * mode_variance),
                       .helicity = forcing->helicity,
                       .horizontal = forcing->horizontal};
    return renew_band(flow->device, flow->settings.precision, box_extent(flow), &work);
}

static Status find_band_energy(Flow *flow, double *energy)
{
    const double *band = flow->settings.forcing.band;
    double sums[BAND_SUMS];
    double whole = 0;
    TRY(measure_band(flow, sums));
    TRY(flow->basis->mean_square(flow, flow->state, flow->fields.at[0].count, &whole));
    *energy = sums[BAND_SQUARE] / 2;
    if (sums[BAND_SQUARE] > EMPTY_BAND * whole)
        return OK;
    return FAIL(BAD_INPUT,
                "forcing.band [%g, %g] has no energy to amplify at the start. Choose another band "
                "or start, or forcing.kind: random",
                band[0], band[1]);
}

Status band_force_start(Flow *flow)
{
    const Forcing *forcing = &flow->settings.forcing;
    if (forcing->kind == RANDOM_FORCE)
        return renew_force(flow, 0, INFINITY);
    double energy = 0;
    TRY(find_band_energy(flow, &energy));
    if (forcing->kind == CONSTANT_POWER)
        return OK;
    flow->force.energy = forcing->energy > 0 ? forcing->energy : energy;
    return hold_energy(flow);
}

Status band_force_restart(Flow *flow)
{
    const Forcing *forcing = &flow->settings.forcing;
    if (forcing->kind != CONSTANT_ENERGY || forcing->energy > 0)
        return OK;
    double energy = 0;
    const Status status = find_band_energy(flow, &energy);
    if (status == OK)
        flow->force.energy = energy;
    return status == BAD_INPUT ? OK : status; /* the next component may fill the band */
}

Status band_force_frequency(Flow *flow, double *frequency)
{
    const Forcing *forcing = &flow->settings.forcing;
    *frequency = 0;
    if (band_is_on(flow) && forcing->kind == RANDOM_FORCE)
        *frequency = 1 / forcing->correlation_time;
    if (!band_is_on(flow) || forcing->kind != CONSTANT_POWER)
        return OK;
    double sums[BAND_SUMS];
    TRY(measure_band(flow, sums));
    *frequency = forcing->power / sums[BAND_SQUARE];
    return OK;
}

Status band_force_before_update(Flow *flow, Stage *stage)
{
    /* Constant-energy finds the stage's other terms in the rate, so the last stage must store that
     * too. */
    if (flow->settings.forcing.kind == CONSTANT_ENERGY && stage->carry == 0)
        stage->carry = 1;
    BandWork work = work_on(flow);
    work.stage = *stage;
    return keep_band(flow->device, flow->settings.precision, box_extent(flow), &work);
}

static double power_of(const Forcing *forcing, const double sums[BAND_SUMS])
{
    if (forcing->kind == CONSTANT_POWER)
        return forcing->power;
    return forcing->kind == RANDOM_FORCE ? sums[BAND_FORCE] : sums[BAND_LOSS] - sums[BAND_GAINED];
}

Status band_force_after_update(Flow *flow, const Stage *stage, double *power)
{
    const Forcing *forcing = &flow->settings.forcing;
    BandWork work = work_on(flow);
    work.stage = *stage;
    double sums[BAND_SUMS];
    TRY(sum_band(flow, &work, sums));
    *power = power_of(forcing, sums);
    work.gain = forcing->kind == RANDOM_FORCE ? 1 : *power / sums[BAND_SQUARE];
    return push_band(flow->device, flow->settings.precision, box_extent(flow), &work);
}

Status band_force_end_step(Flow *flow)
{
    const ForcingKind kind = flow->settings.forcing.kind;
    if (kind == RANDOM_FORCE)
        return renew_force(flow, flow->now.steps + 1, flow->now.last_step);
    /* The scheme holds the energy to its order. This keeps that error from adding up. */
    return kind == CONSTANT_ENERGY ? hold_energy(flow) : OK;
}
