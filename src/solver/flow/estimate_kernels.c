#define IN_EVERY_STEP

#include "solver/flow/estimate_kernels.h"

#include "platform/base/loop.h"
#include "platform/base/random.h"
#include "spectral/equations/damping.h"
#include "spectral/modes/box.h"
#include "spectral/modes/shells.h"
#include "spectral/modes/vectors.h"

/* Turns a place of both_sets into one of a set's picks, or segments. NULL if it is neither's. */
POINTWISE const LineSet *set_at(const Estimation *work, bool is_segment, Index *at)
{
    const int first_rows = work->sets[0].lines.rows.count;
    const LineSet *set = &work->sets[at->i >= first_rows];
    const int width = set->lines.count[Z];
    const int place = (int)at->k;
    const Index own = {at->i - (at->i >= first_rows ? first_rows : 0), place / width,
                       place % width};
    *at = own;
    return own.j < (is_segment ? segments_extent(set) : picks_extent(set)).j ? set : NULL;
}

/* The flow's place for the first mode of a line of the set. Its row is -1 if it is not the set's.
 */
POINTWISE Index line_at(const Estimation *work, const LineSet *set, Index at)
{
    const Index nowhere = {-1, 0, 0};
    if (!set)
        return nowhere;
    const Index own = {at.i, 0, at.k};
    const int my = mode_number(&set->lines, own, Y);
    const int mz = mode_number(&set->lines, own, Z);
    if (!is_mode(&set->lines, own) || (MAX(my, -my) <= set->skips[Y] && mz <= set->skips[Z]))
        return nowhere;
    return place_of_mode(&work->modes, 0, my, mz);
}

POINTWISE int64_t pick_offset(const LineSet *set, Index at)
{
    const Index extent = picks_extent(set);
    return (at.i * extent.j + at.j) * extent.k + at.k;
}

POINTWISE double square_at(const Estimation *work, Index line, int place)
{
    const Index at = {line.i, place, line.k};
    const Complex *values = (const Complex *)work->values + mode_offset(&work->modes, at);
    const int last = work->equation.field_count - 1;
    double square = 0;
    UNROLLED
    for (int i = 0; i < 3; i++) {
        const Complex value = values[MIN(i, last) * modes_per_field(&work->modes)];
        square += i <= last ? inner(value, value) : 0;
    }
    return square;
}

/* sums = decay × sums + gamma × the mode, for the pick `at`. Returns the square of that. All loads
 * come first, since behind a store each would wait for the last. */
POINTWISE double accumulate(const Estimation *work, const LineSet *set, Index at, Index mode,
                            double decay)
{
    const Complex *values = (const Complex *)work->values + mode_offset(&work->modes, mode);
    const Index extent = picks_extent(set);
    const int64_t picks = extent.i * extent.j * extent.k;
    const int last = work->equation.field_count - 1;
    PickSum *sums = set->sums + pick_offset(set, at);
    PickSum added[3];
    UNROLLED
    for (int i = 0; i < 3; i++) {
        const Complex value = values[MIN(i, last) * modes_per_field(&work->modes)];
        PickSum sum = {0, 0};
        if (decay != 0)
            sum = sums[MIN(i, last) * picks];
        added[i].re = decay * sum.re + work->gamma * value.re;
        added[i].im = decay * sum.im + work->gamma * value.im;
    }
    double square = 0;
    UNROLLED
    for (int i = 0; i < 3; i++) {
        if (i > last)
            continue;
        sums[i * picks] = added[i];
        square += added[i].re * added[i].re + added[i].im * added[i].im;
    }
    return square;
}

/* One pick goes by the modes' squares, and so finds a field that has few modes. The other is even,
 * and finds modes that have yet to grow. Their weights are the balance heuristic's (Veach and
 * Guibas, 1995), so that the sums have no bias. */
POINTWISE void begin_at(const Estimation *work, Index at)
{
    const LineSet *set = set_at(work, true, &at);
    const Index line = line_at(work, set, at);
    if (line.i < 0)
        return;
    const int first = (int)at.j * set->segment;
    const int length = MIN(set->segment, work->modes.count[X] - first);
    const int64_t row = work->modes.rows.first + line.i;
    uint64_t key = random_key(random_key(random_key(work->key, row), line.k), first);
    int places[2] = {first, first + (int)(random_uniform(key) * length)};
    double total = 0;
    double threshold = 0;
    for (int batch = 0; batch < length && set->segment > 1; batch += AHEAD) {
        double squares[AHEAD];
        UNROLLED
        for (int i = 0; i < AHEAD; i++)
            squares[i] = square_at(work, line, first + MIN(batch + i, length - 1));
        UNROLLED
        for (int i = 0; i < AHEAD; i++) {
            total += batch + i < length ? squares[i] : 0;
            if (total > threshold) {
                places[0] = first + batch + i;
                key = scramble(key);
                threshold = total / random_uniform(key);
            }
        }
    }
    const int count = picks_in_segment(set);
    for (int i = 0; i < count; i++) {
        const double square = square_at(work, line, places[i]);
        const double chance = 1.0 / length + (total > 0 ? square / total : 0);
        const float weight = count == 1 ? 1 : total == 0 && i == 0 ? 0 : (float)(1 / chance);
        const Pick pick = {places[i], weight, square, 0, false, 0};
        const Index slot = {at.i, at.j * count + i, at.k};
        const Index mode = {line.i, places[i], line.k};
        set->picks[pick_offset(set, slot)] = pick;
        accumulate(work, set, slot, mode, 0);
    }
}

/* Between walls, Chebyshev's degree n has the slope of a wavenumber 2n / Lx in the middle. */
POINTWISE double slope_squared(const Modes *modes, Index at)
{
    if (!modes->grid.has_walls)
        return mode_k_squared(modes, at);
    const Index line = {at.i, 0, at.k};
    const double across = 2 * (double)at.j / modes->grid.length[X];
    return mode_k_squared(modes, line) + across * across;
}

POINTWISE double damping_at(const Estimation *work, Index mode)
{
    return stage_damping(&work->equation, &work->stage, wavevector(&work->modes, mode));
}

POINTWISE double add_stage_to(const Estimation *work, const LineSet *set, Index at, Index mode)
{
    const double decay = exp(-damping_at(work, mode) * work->stage.duration);
    return accumulate(work, set, at, mode, decay);
}

/* The errors of a mode that is damped within a step do not add up from step to step, so they count
 * down to a tenth. */
POINTWISE double lasting_share(const Estimation *work, Index mode)
{
    return 0.1 + 0.9 * exp(-fmax(damping_at(work, mode), 0.0) * work->stage.step);
}

POINTWISE void add_stage_at(const Estimation *work, Index at)
{
    const LineSet *set = set_at(work, false, &at);
    Index mode = line_at(work, set, at);
    if (mode.i < 0)
        return;
    Pick *pick = &set->picks[pick_offset(set, at)];
    mode.j = set->segment == 1 ? at.j : pick->place;
    if (!isfinite(add_stage_to(work, set, at, mode)))
        pick->spoilt++;
    if (work->stage.rate_is_zero)
        pick->has_begun = square_at(work, mode, (int)mode.j) != 0;
}

/* In a step of many decay times, a mode forgets all but its last terms, and should end at those
 * over its damping rate. Their own decay leaves far less, and then nothing for the estimate to see.
 */
POINTWISE void find_hidden_at(const Estimation *work, Index at)
{
    const LineSet *set = set_at(work, false, &at);
    Index mode = line_at(work, set, at);
    if (mode.i < 0)
        return;
    Pick *pick = &set->picks[pick_offset(set, at)];
    mode.j = pick->place;
    const Stage *stage = &work->stage;
    const double damping = damping_at(work, mode);
    if (damping * stage->step < 20)
        return;
    const double share = 1 / (damping * stage->weight) - exp(-damping * stage->duration);
    pick->hidden = share * share * square_at(work, mode, pick->place);
}

POINTWISE void decay_at(const Estimation *work, Index at)
{
    if (!is_mode(&work->modes, at))
        return;
    Complex *values = (Complex *)work->values + retained_offset(&work->modes, at);
    const Real loss = real_expm1((Real)(-damping_at(work, at) * work->stage.duration));
    for (int i = 0; i < work->equation.field_count; i++, values += modes_per_field(&work->modes))
        *values = add(*values, scale(loss, *values));
}

POINTWISE void finish_at(const Estimation *work, Index at, double *totals)
{
    const LineSet *set = set_at(work, false, &at);
    Index mode = line_at(work, set, at);
    if (mode.i < 0)
        return;
    const Pick pick = set->picks[pick_offset(set, at)];
    mode.j = pick.place;
    const double lasting = lasting_share(work, mode);
    const double squares[SUMS_OF_MEASURE] = {
        lasting * lasting * larger(add_stage_to(work, set, at, mode), pick.hidden), pick.start,
        square_at(work, mode, pick.place)};
    const double weight = pick.weight * mode_multiplicity(&work->modes, mode);
    const double k_squared = slope_squared(&work->modes, mode);
    for (int i = 0; i < SUMS_OF_MEASURE; i++) {
        const double square = weight * squares[i];
        const double trusted = i != ERROR_SQUARE || k_squared <= work->alias_edge ? square : 0;
        totals[FLUCTUATION * SUMS_OF_MEASURE + i] += k_squared > 0 ? trusted : 0;
        totals[GRADIENT * SUMS_OF_MEASURE + i] += k_squared * trusted;
        totals[MEAN * SUMS_OF_MEASURE + i] += k_squared == 0 || i != ERROR_SQUARE ? square : 0;
        totals[NEAR_CUTOFF * SUMS_OF_MEASURE + i] += k_squared > work->alias_edge ? square : 0;
    }
    totals[EARLY_FLUCTUATION] += k_squared > 0 && pick.has_begun;
    totals[EARLY_MEAN] += k_squared == 0 && pick.has_begun;
    totals[SPOILT] += pick.spoilt + !isfinite(squares[ERROR_SQUARE]);
    if (k_squared == 0)
        totals[FIRST_MEAN] += ((const Complex *)work->values)[mode_offset(&work->modes, mode)].re;
}

POINTWISE void add_to_sketch(const Sketching *work, Index at, double *totals)
{
    if (work->skips_mean && mode_k_squared(&work->modes, at) == 0)
        return;
    Complex value;
    load_mode(&work->modes, work->values, at, 1, &value);
    const uint64_t row = work->modes.rows.first + at.i;
    const uint64_t signs = scramble(work->key ^ (row << 40U | (uint64_t)at.j << 20U | at.k));
    const double weight = sqrt(mode_multiplicity(&work->modes, at));
    for (unsigned i = 0; i < SKETCH_SIZE; i++)
        totals[i] += weight * ((signs >> 2 * i & 1U ? value.re : -value.re) +
                               (signs >> 2 * i & 2U ? value.im : -value.im));
}

LOOP(begin_estimate, Estimation, begin_at)
LOOP(add_estimate_stage, Estimation, add_stage_at)
LOOP(find_hidden_errors, Estimation, find_hidden_at)
LOOP(decay_modes, Estimation, decay_at)
REDUCTION(finish_estimate, Estimation, finish_at, ESTIMATE_SUMS, 0)
REDUCTION(sketch_modes, Sketching, add_to_sketch, SKETCH_SIZE, 0)
