/* From sums of the retained modes to columns along x. The zeros in between exist only in
 * registers. */
#include "spectral/equations/summands.h"
#include "spectral/modes/shift.h"
#include "spectral/pipeline/fused/columns.cuh"

DEVICE void load_column(const Modes &modes, const Column &column, const Complex *field,
                        Complex (&values)[POINTS])
{
    const Complex *centre = field + column.centre(modes);
    column.each_retained(
        [&](int i, int mx) { values[i] = centre[offset_along_x(&modes, place_of(mx, RETAINED))]; });
}

/* All of a summand's loads are under way at once. */
DEVICE void sum_columns(const XInverse &pass, const Column &column, Complex (&values)[POINTS])
{
    const Modes &modes = pass.modes;
    const Span sum = pass.sums[blockIdx.y];
#pragma unroll 1
    for (int place = sum.first; place < sum.first + sum.count; place++) {
        const Summand summand = pass.summands[place];
        Complex loaded[POINTS] = {};
        load_column(modes, column, operand_field(&pass.fields, &modes, summand.source), loaded);
        Vector k = wavevector(&modes, {column.outer, 0, column.mz});
        column.each_retained([&](int i, int mx) {
            k.at[X] = (Real)(modes.unit[X] * mx);
            values[i] = add(values[i], apply_summand(&summand, k, loaded[i]));
        });
    }
}

COLUMN_KERNEL x_inverse(ARGUMENTS(XInverse) pass)
{
    const Modes &modes = pass.modes;
    Column column(modes, modes.rows.count, pass.roots, 0);
    if (!column.keep_to_sphere(modes))
        return;

    Complex values[POINTS] = {};
    if constexpr (SUMS)
        sum_columns(pass, column, values);
    else
        load_column(modes, column,
                    (const Complex *)pass.fields.state + blockIdx.y * modes_per_field(&modes),
                    values);
    column.each_retained([&](int i, int mx) {
        values[i] = shifted(&modes, pass.phases, {column.outer, place_of(mx, RETAINED), column.mz},
                            values[i]);
    });
    column.inverse(values);
    if (!column.exists)
        return;
    char *to =
        (char *)((Complex *)own_row(&modes, &pass.columns, blockIdx.y, column.outer) + column.mz);
    column.each_place(
        [&](int i, int x) { *(Complex *)(to + x * pass.columns.plane_stride) = values[i]; });
}
