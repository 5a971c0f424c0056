/* From one equation's terms to its update. Their retained modes wait in shared memory for the
 * last of them, and never reach the device's memory. */
#include "spectral/equations/update.h"
#include "spectral/pipeline/fused/columns.cuh"

/* Starts a cache line on its way from memory, without taking a register for it. */
DEVICE void prefetch(const void *address)
{
    asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
}

/* The place of a column's retained mode `number`. They are counted in the order of their memory. */
DEVICE int place_in_turn(const Column &column, int number)
{
    return MAY_BE_SPHERE ? place_of(number - column.reach, RETAINED) : number;
}

/* The shared memory leaves room for few threads, which alone cannot keep the memory busy. So they
 * ask for the state one turn of the update's loop ahead. */
DEVICE void prefetch_state(const Update &update, const Column &column, int64_t centre, int number)
{
    if (!column.exists || number > 2 * column.reach)
        return;
    const int64_t offset = centre + offset_along_x(&update.modes, place_in_turn(column, number));
    for (int i = 0; i < update.equation.field_count; i++) {
        prefetch(field_of(&update, update.state, update.equation.field + i) + offset);
        if (!update.stage.rate_is_zero)
            prefetch(field_of(&update, update.rate, update.equation.field + i) + offset);
    }
}

COLUMN_KERNEL x_forward(ARGUMENTS(XForward) pass)
{
    const Update &update = pass.update;
    const int last = update.equation.term_count - 1;
    Column column(update.modes, update.modes.rows.count, pass.roots, last);
    if (!column.keep_to_sphere(update.modes))
        return;
    const Columns &columns = pass.columns;
    const char *first =
        (const char *)((const Complex *)own_row(&update.modes, &columns, update.equation.term,
                                                column.exists ? column.outer : 0) +
                       column.mz);
    const auto term_at = [&](int term, int x) {
        return (const Complex *)(first + term * columns.field_stride + x * columns.plane_stride);
    };
    const int64_t centre = column.centre(update.modes);

#pragma unroll 1
    for (int term = 0; term <= last; term++) {
        column.pin();
        Complex values[POINTS] = {};
        column.each_place([&](int i, int x) { values[i] = *term_at(term, x); });
        if (term < last)
            column.each_place([&](int, int x) { prefetch(term_at(term + 1, x)); });
        else
            prefetch_state(update, column, centre, column.thread);
        column.forward(values);
        if (term == last)
            __syncthreads(); /* its set lies over the transform's words */
        column.each_retained([&](int i, int mx) { kept_mode(term, mx) = values[i]; });
    }
    __syncthreads();

#pragma unroll 1
    for (int number = column.thread; column.exists && number <= 2 * column.reach;
         number += THREADS) {
        prefetch_state(update, column, centre, number + THREADS);
        const int place = place_in_turn(column, number);
        update_mode((Law)LAW, IS_2D, &update, {column.outer, place, column.mz},
                    centre + offset_along_x(&update.modes, place), &kept_mode(0, place),
                    RETAINED * WIDTH);
    }
}
