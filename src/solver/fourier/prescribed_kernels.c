#define IN_EVERY_STEP

#include "solver/fourier/prescribed_kernels.h"

#include "platform/base/loop.h"
#include "solver/flow/shell_modes.h"
#include "spectral/modes/box.h"

POINTWISE void add_trim_sums(const Trimming *work, Index at, double *totals)
{
    const Modes *modes = &work->modes;
    const double square =
        mode_multiplicity(modes, at) * fields_inner(modes, work->field, work->field, 1, at);
    for (int axis = X; axis <= Z; axis++)
        totals[axis] += is_retained(&work->box, axis, mode_number(modes, at, axis)) ? 0 : square;
    totals[TRIM_SQUARE] += square;
}

POINTWISE void keep_at(const Trimming *work, Index at)
{
    Complex value;
    load_mode(&work->modes, work->field, place_in(&work->modes, &work->box, at), 1, &value);
    store_mode(&work->box, work->kept, at, 1, &value);
}

POINTWISE void add_power(const SourceWork *work, Index at, double *totals)
{
    const Modes *box = &work->box;
    if (!is_mode(box, at))
        return;
    const double weight = mode_multiplicity(box, at);
    const bool is_mean = mode_k_squared(box, at) == 0;
    const int64_t in_box = mode_offset(box, at);
    const int64_t in_flow = mode_offset(&work->modes, place_in(&work->modes, box, at));
    UNROLLED
    for (int i = 0; i < SOURCES_AT_ONCE; i++) {
        if (i >= work->count)
            continue;
        const Complex force = ((const Complex *)work->of[i].force)[in_box];
        const int64_t place = work->of[i].component * modes_per_field(&work->modes) + in_flow;
        if (!is_mean || work->of[i].counts_mean)
            totals[i] += weight * inner(((const Complex *)work->state)[place], force);
        Complex *rate = (Complex *)work->rate;
        if (rate)
            rate[place] = add(rate[place], scale((Real)work->gain, force));
    }
}

REDUCTION(measure_trimming, Trimming, add_trim_sums, TRIM_SUMS, 0)
LOOP(keep_trimmed, Trimming, keep_at)
REDUCTION(sum_source_power, SourceWork, add_power, SOURCES_AT_ONCE, 0)
