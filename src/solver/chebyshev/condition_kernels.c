#define IN_EVERY_STEP

#include "solver/chebyshev/condition_kernels.h"

#include "solver/chebyshev/column.h"

POINTWISE void take_trace_at(const WallTracing *work, Index at)
{
    const WallColumn column = column_at(&work->modes, at.j, at.k);
    Wide sums[2] = {{0, 0}, {0, 0}};
    for (int first = column.count - 1; first >= 0; first -= 2 * AHEAD) {
        Complex loaded[2 * AHEAD];
        UNROLLED
        for (int i = 0; i < 2 * AHEAD; i++)
            loaded[i] = coefficient(&column, work->field, 0, first - i);
        UNROLLED
        for (int i = 0; i < 2 * AHEAD; i++) {
            UNROLLED
            for (int wall = 0; wall < 2; wall++)
                sums[wall] = wide_add(sums[wall],
                                      chebyshev_on_wall(first - i, work->is_gradient[wall], wall),
                                      widen(loaded[i]));
        }
    }
    UNROLLED
    for (int wall = 0; wall < 2; wall++)
        ((Wide *)work->trace)[trace_offset(&work->modes, 0, wall, at.j, at.k)] =
            wide_scale(work->is_gradient[wall] ? 2 / work->modes.grid.length[X] : 1, sums[wall]);
}

/* By Clenshaw's recurrence. */
POINTWISE void take_plane_at(const PlaneTracing *work, Index at)
{
    const WallColumn column = column_at(&work->modes, at.j, at.k);
    Wide near = {0, 0};
    Wide far = {0, 0};
    for (int n = column.count - 1; n >= 0; n--) {
        const Wide own = wide_add(widen(coefficient(&column, work->field, 0, n)), -1, far);
        far = near;
        near = wide_add(own, (n > 0 ? 2 : 1) * work->place, far);
    }
    ((Wide *)work->trace)[trace_offset(&work->modes, 0, 0, at.j, at.k)] = near;
}

POINTWISE Wide new_data(const WallRenewal *work, const WallColumn *column, int wall, int64_t place)
{
    return work->is_patterned[wall] ? ((const Wide *)work->pattern)[place]
                                    : wide_of(column->is_mean ? work->numbers[wall] : 0, 0);
}

POINTWISE void add_jumps(const WallRenewal *work, Index at, double *totals)
{
    const WallColumn column = column_at(&work->modes, at.i, at.k);
    if (!column.is_mode)
        return;
    UNROLLED
    for (int wall = 0; wall < 2; wall++) {
        const int64_t place = trace_offset(&work->modes, 0, wall, at.i, at.k);
        const Wide jump =
            wide_add(new_data(work, &column, wall, place), -1, ((const Wide *)work->met)[place]);
        totals[wall] +=
            mode_multiplicity(&work->modes, at) * (jump.re * jump.re + jump.im * jump.im);
    }
}

/* So that y + overshoot × (y - state) has the new data, if the state has the old. */
POINTWISE void renew_trace_at(const WallRenewal *work, Index at)
{
    const WallColumn column = column_at(&work->modes, at.j, at.k);
    UNROLLED
    for (int wall = 0; wall < 2; wall++) {
        const int64_t place = trace_offset(&work->modes, 0, wall, at.j, at.k);
        Wide *met = (Wide *)work->met + place;
        const Wide next = new_data(work, &column, wall, place);
        ((Wide *)work->wanted)[place] =
            work->overshoot == 0
                ? next
                : wide_add(next, work->overshoot / (1 + work->overshoot), wide_add(*met, -1, next));
        *met = next;
    }
}

LOOP(take_trace, WallTracing, take_trace_at)
LOOP(take_plane, PlaneTracing, take_plane_at)
LOOP(renew_trace, WallRenewal, renew_trace_at)
REDUCTION(sum_trace_jumps, WallRenewal, add_jumps, 2, 0)
