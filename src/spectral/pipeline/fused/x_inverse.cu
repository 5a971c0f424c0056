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

/* All loads are under way at once, and each factor is a loop of its own, with no branch in it. */
DEVICE void load_summand(const XInverse &pass, const Column &column, Summand summand,
                         Complex (&values)[POINTS])
{
    const Modes &modes = pass.modes;
    load_column(modes, column, operand_field(&pass.fields, &modes, summand.source), values);
    const Vector k = wavevector(&modes, {column.outer, 0, column.mz});
    const auto scale_each = [&](auto factor) {
        column.each_retained([&](int i, int mx) {
            values[i] = scale(factor((Real)(modes.unit[X] * mx)), values[i]);
        });
    };
    const bool is_radial = summand.has_exponent || summand.spread != 0;
    if (is_radial)
        scale_each(
            [&](Real kx) { return (Real)radial_part(&summand, kx * kx + length_squared(k)); });
#pragma unroll 1
    for (int power = 0; power < summand.powers[X]; power++)
        scale_each([](Real kx) { return kx; });
    const Real along_y = times_power(is_radial ? 1 : summand.factor, k.at[Y], summand.powers[Y]);
    const Complex rest = planar_of(along_y, 0, summand.powers[Z], summand.is_imaginary, k.at[Z]).a;
    column.each_retained([&](int i, int) { values[i] = multiply(rest, values[i]); });
}

DEVICE void sum_columns(const XInverse &pass, const Column &column, Complex (&values)[POINTS])
{
    const Span sum = pass.sums[blockIdx.y];
#pragma unroll 1
    for (int place = 0; place < sum.count; place++) {
        Complex part[POINTS] = {};
        load_summand(pass, column, pass.summands[sum.first + place], part);
        column.each_retained([&](int i, int) { values[i] = add(values[i], part[i]); });
    }
}

COLUMN_KERNEL x_inverse(ARGUMENTS(XInverse) pass)
{
    const Modes &modes = pass.modes;
    Column column(modes, modes.rows.count, pass.roots, 0);
    if (!column.keep_to_sphere(modes))
        return;

    Complex values[POINTS] = {};
    if (SUMS && pass.sums[blockIdx.y].count == 1)
        load_summand(pass, column, pass.summands[pass.sums[blockIdx.y].first], values);
    else if (SUMS)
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
