#include "solver/flow/tangents.h"

#include "platform/base/random.h"
#include "platform/base/ranks.h"
#include "solver/flow/forces.h"
#include "solver/flow/tangent_kernels.h"
#include "spectral/equations/bounds.h"

Status check_differentiable(const FlowSettings *settings)
{
    const char *cause = settings->shows_velocity                        ? "particles"
                        : settings->forcing.kind == CONSTANT_ENERGY     ? "a constant-energy force"
                        : settings->physics.les.model == SPECTRAL_MODEL ? "the spectral model"
                                                                        : NULL;
    return cause ? FAIL(BAD_INPUT, "a flow with %s has no derivative here", cause) : OK;
}

void *flow_tangent(const Flow *flow, void *fields, int number)
{
    return flow_field(flow, fields, number * flow->system.field_count);
}

Status project_change(Flow *flow, void *fields)
{
    return flow->basis->project_change ? flow->basis->project_change(flow, fields)
                                       : flow->basis->project(flow, fields, ~0U, NULL);
}

/* to = own × first + share × second */
static Status mix(Flow *flow, void *to, double own, const void *first, double share,
                  const void *second)
{
    const Mixture work = {flow->modes, flow->system.field_count, to, {first, second}, {own, share}};
    return mix_modes(flow->device, flow->settings.precision, modes_extent(&flow->modes), &work);
}

static Status find_square(Flow *flow, const void *tangent, double *square)
{
    return flow->basis->mean_square(flow, tangent, flow->system.field_count, square);
}

/* Gram and Schmidt's way. A basis gives only squares, so a product comes from that of a sum. */
static Status orthonormalise(Flow *flow, int number, double *size)
{
    void *own = flow_tangent(flow, flow->state, number);
    double square = 0;
    TRY(find_square(flow, own, &square));
    const double rounding = 100 * precision_epsilon(flow->settings.precision) * sqrt(square);
    for (int i = 1; i < number; i++) {
        const void *earlier = flow_tangent(flow, flow->state, i);
        const double length = sqrt(square);
        double sum = 0;
        TRY(mix(flow, flow->rate, 1, own, length, earlier));
        TRY(find_square(flow, flow->rate, &sum));
        TRY(mix(flow, own, 1, own, length - sum / (2 * length), earlier));
        TRY(find_square(flow, own, &square));
    }
    *size = sqrt(square);
    if (!isnormal(square) || *size < rounding)
        return FAIL(FAILED, "tangent %d %s at t = %g. Lower output.lyapunov, or the step", number,
                    isfinite(rounding) ? "is lost in rounding" : "has no finite size",
                    flow->now.time);
    return mix(flow, own, 1 / *size, own, 0, own);
}

/* In a box a built-in field's mean would only add an exponent of zero, or the drag's. A case's own
 * terms may give it any other. */
static bool carries_mean(const Flow *flow, int component)
{
    const Field *field = field_with(&flow->fields, component);
    const int row = (int)(field - flow->fields.at) + flow->fields.count;
    return field->is_own || flow->modes.grid.has_walls ||
           (physics_is_typed(&flow->settings.physics) &&
            changes_mean(flow->with_tangents, &flow->with_tangents->equations[row]));
}

Status tangents_start(Flow *flow)
{
    const int count = flow->system.field_count;
    const uint64_t key = random_key(flow->settings.forcing.seed, TANGENT_STREAM);
    for (int number = 1; number <= flow->tangents; number++) {
        void *tangent = flow_tangent(flow, flow->state, number);
        for (int i = 0; i < count; i++) {
            const SmoothNoise work = {flow->modes, flow_field(flow, tangent, i),
                                      random_key(key, number * count + i), carries_mean(flow, i)};
            TRY(fill_smooth_noise(flow->device, flow->settings.precision,
                                  modes_extent(&flow->modes), &work));
        }
        TRY(make_hermitian(flow, tangent, count));
        TRY(project_change(flow, tangent));
        TRY(orthonormalise(flow, number, &(double){0}));
    }
    return OK;
}

Status tangents_renew(Flow *flow)
{
    double least = 0;
    double most = 0;
    for (int i = 0; i < flow->settings.lyapunov; i++) {
        double size = 1;
        TRY(orthonormalise(flow, i + 1, &size));
        flow->growth_rates[i] = log(size) / flow->now.last_step;
        least = fmin(least, flow->growth_rates[i]);
        most = fmax(most, flow->growth_rates[i]);
    }
    /* Decay is exact, so no estimate keeps a tangent from sinking into the others' rounding. A step
     * may cost it a quarter of its digits. */
    const double folds = -log(precision_epsilon(flow->settings.precision)) / 4;
    if (most > least)
        flow->control.step = fmin(flow->control.step, exp2(floor(log2(folds / (most - least)))));
    return OK;
}

bool power_is_on(const Flow *flow)
{
    return flow->settings.forcing.kind == CONSTANT_POWER && band_is_on(flow);
}

/* The force is power × u / <u.u>, on the band. */
Status add_power_change(Flow *flow, const void *change, void *rate, double *share)
{
    BandChange work = {flow->modes, flow->force.band, flow->state, change, rate, {0, 0}};
    const Index box = modes_extent(&work.band.box);
    double sums[2];
    TRY(sum_band_change(flow->device, flow->settings.precision, box, &work, flow->planes));
    TRY(reduce_planes(flow->comm, flow->planes, (int)box.i, 2, 0, sums));
    *share = sums[1] / sums[0];
    work.gains[1] = flow->settings.forcing.power / sums[0];
    work.gains[0] = -2 * *share * work.gains[1];
    return add_band_change(flow->device, flow->settings.precision, box, &work);
}
