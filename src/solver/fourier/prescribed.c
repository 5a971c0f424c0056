#include "solver/fourier/prescribed.h"

#include "platform/base/ranks.h"
#include "solver/fourier/prescribed_kernels.h"
#include "spectral/modes/box.h"

/* The mean square that rounding may leave beside a force with this one. A formula such as
 * sin(100 x) rounds its argument, and so errs by a hundred roundings of a double or more. */
static double rounding_beside(const Flow *flow, double mean_square)
{
    return pow(fmax(8 * precision_epsilon(flow->settings.precision), 1e-13), 2) * mean_square;
}

/* The force on all modes is in the flow's rate. */
static Trimming trimming_of(const Flow *flow, int field, const int cut[3])
{
    return (Trimming){.modes = flow->modes,
                      .box = modes_box(&flow->modes, cut),
                      .field = flow_field(flow, flow->rate, field)};
}

static Status measure(Flow *flow, Trimming work, double sums[TRIM_SUMS])
{
    TRY(measure_trimming(flow->device, flow->settings.precision, modes_extent(&flow->modes), &work,
                         flow->planes));
    return reduce_planes(flow->comm, flow->planes, flow->modes.rows.count, TRIM_SUMS, 0, sums);
}

/* Raises `cut` until the field has no more than `rounding` beyond it, by bisection on all axes. */
static Status widen_box(Flow *flow, int field, double rounding, int cut[3])
{
    int enough[3] = {flow->modes.cut[X], flow->modes.cut[Y], flow->modes.cut[Z]};
    while (cut[X] < enough[X] || cut[Y] < enough[Y] || cut[Z] < enough[Z]) {
        int middle[3];
        for (int axis = X; axis <= Z; axis++)
            middle[axis] = (cut[axis] + enough[axis]) / 2;
        double sums[TRIM_SUMS];
        TRY(measure(flow, trimming_of(flow, field, middle), sums));
        for (int axis = X; axis <= Z; axis++)
            if (sums[axis] <= rounding)
                enough[axis] = middle[axis];
            else
                cut[axis] = MIN(middle[axis] + 1, enough[axis]);
    }
    return OK;
}

/* Notes which of a field's components have more than rounding, and widens the box for them. */
static Status survey_field(Flow *flow, const Field *field, double square, int cut[3],
                           unsigned *forced)
{
    const double rounding = rounding_beside(flow, square);
    for (int i = field->first; i < field->first + field->count && square > 0; i++) {
        double sums[TRIM_SUMS];
        TRY(measure(flow, trimming_of(flow, i, cut), sums));
        if (sums[TRIM_SQUARE] <= rounding)
            continue;
        *forced |= 1U << i;
        TRY(widen_box(flow, i, rounding, cut));
    }
    return OK;
}

static Status keep_on_box(Flow *flow, int field)
{
    Prescribed *force = &flow->force.prescribed;
    const Modes *box = &force->source.box;
    const size_t bytes = modes_per_field(box) * complex_bytes(flow->settings.precision);
    const Trimming work = {.modes = flow->modes,
                           .box = *box,
                           .field = flow_field(flow, flow->rate, field),
                           .kept = pool_take(&force->pool, bytes)};
    TRY(agree(flow->comm, force->pool.status));
    force->source.fields[field] = work.kept;
    return keep_trimmed(flow->device, flow->settings.precision, modes_extent(box), &work);
}

Status prescribed_trim(Flow *flow, unsigned components, ProjectionLoss *removed)
{
    Prescribed *force = &flow->force.prescribed;
    int cut[3] = {0};
    unsigned forced = 0;
    FOR_EACH_FIELD(field, &flow->fields)
        TRY(survey_field(flow, field, removed[field->first].square, cut, &forced));
    force->source.box = modes_box(&flow->modes, cut);
    for (int i = 0; i < MAX_FIELDS; i++)
        if (forced >> i & 1)
            TRY(keep_on_box(flow, i));
    force->acts = forced != 0;
    return flow->basis->project(flow, flow->rate, components, removed);
}

static Status add_components(Flow *flow, const SourceWork *work, double share)
{
    const Index box = modes_extent(&work->box);
    double powers[SOURCES_AT_ONCE];
    TRY(sum_source_power(flow->device, flow->settings.precision, box, work, flow->planes));
    TRY(reduce_planes(flow->comm, flow->planes, (int)box.i, SOURCES_AT_ONCE, 0, powers));
    for (int i = 0; i < work->count; i++) {
        const Field *field = field_with(&flow->fields, work->of[i].component);
        flow->force.last.injection[field->first] +=
            share * work->gain * (field->is_solenoidal ? 1 : 2) * powers[i];
    }
    return OK;
}

Status prescribed_add_source(Flow *flow, const Prescribed *force, Source source)
{
    SourceWork work = {.modes = flow->modes,
                       .box = force->source.box,
                       .state = flow->state,
                       .rate = source.rate,
                       .gain = source.gain};
    for (int i = 0; i < MAX_FIELDS; i++) {
        if (force->source.fields[i])
            work.of[work.count++] = (ComponentSource){force->source.fields[i], i,
                                                      field_with(&flow->fields, i)->is_solenoidal};
        if (work.count == SOURCES_AT_ONCE || (work.count > 0 && i == MAX_FIELDS - 1)) {
            TRY(add_components(flow, &work, source.share));
            work.count = 0;
        }
    }
    return OK;
}
