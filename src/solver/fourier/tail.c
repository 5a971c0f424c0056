#include "solver/fourier/tail.h"

#include "platform/base/ranks.h"
#include "solver/fourier/prescribed_kernels.h"
#include "spectral/modes/box.h"

/* The tail is the last fifth of the modes along an axis, if that has enough of them. */
enum { FEWEST_MODES = 8, LOOK_EVERY = 16 };

/* It may have this share of the variance, or have grown by this factor, but not both. */
static const double LARGEST_SHARE = 0.01, LARGEST_RISE = 10;

/* A variation of fewer roundings than this has no spectrum of its own. */
static const double ROUNDINGS = 1e3;

static bool is_typed(const Physics *physics, const Field *field)
{
    unsigned typed = 0;
    for (int i = 0; i < MAX_FIELDS && *physics->equations[i].name; i++)
        typed |= components_named(physics, physics->equations[i].name);
    return field->is_own || typed & components_of(field);
}

bool is_judged_by_tail(const Physics *physics, const Field *field)
{
    if (!physics_is_typed(physics))
        return false;
    const FieldTable table = field_table(physics);
    return is_typed(physics, field) || is_typed(physics, &table.at[0]);
}

/* Mean squares of a whole vector or tensor: beyond the cut along each axis, and in all. */
static Status measure_beyond(Flow *flow, int whole, const int cut[3], double sums[TRIM_SUMS])
{
    for (int i = whole;
         i < flow->system.field_count && field_with(&flow->fields, i)->whole == whole; i++) {
        const Trimming work = {.modes = flow->modes,
                               .box = modes_box(&flow->modes, cut),
                               .field = flow_field(flow, flow->state, i)};
        double part[TRIM_SUMS];
        TRY(measure_trimming(flow->device, flow->settings.precision, modes_extent(&flow->modes),
                             &work, flow->planes));
        TRY(reduce_planes(flow->comm, flow->planes, flow->modes.rows.count, TRIM_SUMS, 0, part));
        for (int j = 0; j < TRIM_SUMS; j++)
            sums[j] += part[j];
    }
    return OK;
}

static int largest_axis(const double sums[TRIM_SUMS])
{
    const int axis = sums[Y] > sums[X] ? Y : X;
    return sums[Z] > sums[axis] ? Z : axis;
}

static Status look_at_tail(Flow *flow, const Field *field, Tail *least, bool *has_warned)
{
    int cut[3];
    for (int axis = X; axis <= Z; axis++)
        cut[axis] =
            flow->modes.cut[axis] -
            (flow->modes.cut[axis] < FEWEST_MODES ? 0 : divide_up(flow->modes.cut[axis], 5));
    double tails[TRIM_SUMS] = {0};
    double all[TRIM_SUMS] = {0};
    TRY(measure_beyond(flow, field->first, cut, tails));
    TRY(measure_beyond(flow, field->first, (int[3]){0}, all));
    const int axis = largest_axis(tails);
    const double variance = all[largest_axis(all)];
    const Tail tail = {true, tails[axis], tails[axis] / variance};
    const double size = fmax(sqrt(all[TRIM_SQUARE]), flow->control.largest_terms[field->first]);
    if (sqrt(variance) <= ROUNDINGS * precision_epsilon(flow->settings.precision) * size)
        return OK;
    *least = least->is_known
                 ? (Tail){true, fmin(least->square, tail.square), fmin(least->share, tail.share)}
                 : tail;
    *has_warned = tail.share > fmax(LARGEST_SHARE, LARGEST_RISE * least->share) &&
                  tail.square > LARGEST_RISE * least->square;
    if (*has_warned)
        log_line(
            flow->log,
            "warning: %s is not resolved at t = %g: %.3g%% of its variance has reached the last "
            "fifth of the modes along %c. Raise the grid, or give it more diffusion",
            field->phrase, flow->now.time, 100 * tail.share, 'x' + axis);
    return OK;
}

Status warn_of_tails(Flow *flow)
{
    const Physics *physics = &flow->settings.physics;
    ResolutionWatch *watch = &flow->diagnostics.resolution;
    if (flow->now.steps < watch->next_look || !physics_is_typed(physics) ||
        physics->les.model != NO_SUBGRID_MODEL)
        return OK;
    watch->next_look = flow->now.steps + LOOK_EVERY;
    FOR_EACH_FIELD(field, &flow->fields)
        if (field->first == field->whole && !watch->is_unresolved[field->first] &&
            is_judged_by_tail(physics, field))
            TRY(look_at_tail(flow, field, &watch->tails[field->first],
                             &watch->is_unresolved[field->first]));
    return OK;
}
