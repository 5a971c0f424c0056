/* From sums of the retained modes to columns along x. The zeros in between exist only in
 * registers. */
#include "spectral/modes/shift.h"
#include "spectral/pipeline/fused/columns.cuh"

DEVICE void load_column(const Modes &modes, const Column &column, const Complex *field,
                        Complex (&values)[POINTS])
{
    const Complex *centre = field + column.centre(modes);
    column.each_retained(
        [&](int i, int mx) { values[i] = centre[offset_along_x(&modes, place_of(mx, RETAINED))]; });
}

DEVICE void sum_columns(const XInverse &pass, const Column &column, Span sum,
                        Complex (&values)[POINTS])
{
#pragma unroll 1
    for (const Summand *own = pass.summands + sum.first;
         own < pass.summands + sum.first + sum.count; own++) {
        Complex part[POINTS] = {};
        load_column(pass.modes, column, operand_field(&pass.fields, &pass.modes, own->source),
                    part);
        apply_along_x(*own, pass.modes, column, part);
        column.each_retained([&](int i, int) { values[i] = add(values[i], part[i]); });
    }
}

COLUMN_KERNEL(x_inverse, XInverse)
{
    const Modes &modes = pass.modes;
    Column column(modes, modes.rows.count, pass.roots, 0);
    if (!column.keep_to_sphere(modes))
        return;

    Complex values[POINTS] = {};
    const int number = SUMS ? pass.first + blockIdx.y : blockIdx.y;
    if constexpr (SUMS)
        sum_columns(pass, column, pass.sums[number], values);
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
        (char *)((Complex *)own_row(&modes, &pass.columns, number, column.outer) + column.mz);
    column.each_place(
        [&](int i, int x) { *(Complex *)(to + x * pass.columns.plane_stride) = values[i]; });
}
