#include "solver/statistics/moments_kernels.h"

#include "platform/base/loop.h"
#include "spectral/modes/vectors.h"

POINTWISE void add_gradient_squares(const ModeFields *flow, Index at, double *totals)
{
    Complex u[3];
    load_vector(&flow->modes, flow->fields, at, u);
    for (int component = X; component <= Z; component++)
        for (int axis = X; axis <= Z; axis++) {
            const double k = wavenumber(&flow->modes, at, axis);
            totals[gradient_kind(component, axis)] +=
                mode_multiplicity(&flow->modes, at) * k * k * inner(u[component], u[component]);
        }
}

POINTWISE double value_at(const PlaneFields *fields, int field, int plane, int line, int point)
{
    const Real *values = (const Real *)fields->values + field * fields->field_stride;
    return values[((int64_t)plane * fields->lines + line) * fields->points + point];
}

POINTWISE void add_powers(double value, double *totals)
{
    double power = value;
    for (int i = 0; i < ORDERS; i++) {
        power *= value;
        totals[i] += power;
    }
}

/* `place` is in widths from zero. A NaN lands in the first bin. */
POINTWISE int bin_at(double place)
{
    const double from_edge = place + (MIDDLE_BIN + 0.5);
    return from_edge > 0 ? (int)MIN(from_edge, BINS - 1.0) : 0;
}

POINTWISE void add_gradient_powers(const Gradients *gradients, Index at, double *totals)
{
    const int axis = (int)at.i % gradients->axes;
    const int set = (int)at.i / gradients->axes;
    const int sets = gradients->line_sets;
    const int line = (int)at.j * sets + set % sets;
    if (line >= gradients->fields.lines)
        return;
    const double value = value_at(&gradients->fields, axis, set / sets, line, (int)at.k);
    add_powers(value, totals);
    if (!gradients->counters)
        return;
    const int kind = gradient_kind(gradients->component, axis);
    const int64_t bin = kind * BINS + bin_at(value * gradients->bins_per_unit[kind]);
    add_count(gradients->counters + bin * BIN_COUNTERS + at.k % BIN_COUNTERS, 1);
}

POINTWISE int ahead(int place, int distance, int n)
{
    return place + distance < n ? place + distance : place + distance - n;
}

POINTWISE void add_increment_powers(const Increments *increments, Index at, double *totals)
{
    const PlaneFields *fields = &increments->fields;
    const Increment increment = increments->at[(int)at.i % increments->count];
    const int plane = (int)at.i / increments->count;
    const int line = ahead((int)at.j, increment.lines, fields->lines);
    const int point = ahead((int)at.k, increment.points, fields->points);
    add_powers(value_at(fields, increment.field, plane, line, point) -
                   value_at(fields, increment.field, plane, (int)at.j, (int)at.k),
               totals);
}

POINTWISE void add_to_totals(const Values *values, Index at, double *totals)
{
    const double value = value_at(&values->fields, (int)at.i % values->count,
                                  (int)at.i / values->count, (int)at.j, (int)at.k);
    totals[VALUE_SUM] += value;
    totals[MOST_POSITIVE] = larger(totals[MOST_POSITIVE], value);
    totals[MOST_NEGATIVE] = larger(totals[MOST_NEGATIVE], -value);
    totals[LEAST_SIZE_REVERSED] = larger(totals[LEAST_SIZE_REVERSED], reversed(fabs(value)));
}

REDUCTION(total_values, Values, add_to_totals, 1, VALUE_TOTALS - 1)
REDUCTION(sum_gradient_squares, ModeFields, add_gradient_squares, GRADIENT_KINDS, 0)
REDUCTION(sum_gradient_powers, Gradients, add_gradient_powers, ORDERS, 0)
REDUCTION(sum_increment_powers, Increments, add_increment_powers, ORDERS, 0)
