/* From retained rows to columns along y, for a batch of planes. */
#include "spectral/pipeline/fused/columns.cuh"

DEVICE void load_rows(const YPass &pass, const Column &column, int field, Complex (&values)[POINTS])
{
    column.each_retained([&](int i, int my) {
        const void *row = find_row_of(&pass.modes, &pass.rows, field, column.outer, my, column.mz);
        if (!MAY_BE_SPHERE || row)
            values[i] = ((const Complex *)row)[column.mz];
    });
}

DEVICE void sum_rows(const YInverse &work, const Column &column, Complex (&values)[POINTS])
{
    const Modes &modes = work.lines.modes;
    const Span sum = work.sums[blockIdx.y];
#pragma unroll 1
    for (const Summand *own = work.summands + sum.first;
         own < work.summands + sum.first + sum.count; own++) {
        Complex loaded[POINTS] = {};
        load_rows(work.lines, column, own->source, loaded);
        const Planar planar = planar_of(own->factor, own->powers[Y], own->powers[Z],
                                        own->is_imaginary, (Real)modes.unit[Z] * column.mz);
        column.each_retained([&](int i, int my) {
            values[i] = add(values[i], apply_planar(planar, (Real)modes.unit[Y] * my, loaded[i]));
        });
    }
}

COLUMN_KERNEL(y_inverse, YInverse)
{
    const YPass &lines = pass.lines;
    const Modes &modes = lines.modes;
    const Column column(modes, lines.planes, lines.roots, 0);
    const int field = blockIdx.y;

    Complex values[POINTS] = {};
    if constexpr (SUMS)
        sum_rows(pass, column, values);
    else
        load_rows(lines, column, field, values);
    column.inverse(values);
    Complex *to = (Complex *)lines.batch + field * lines.field_stride +
                  column.outer * LENGTH * modes.pitch + column.mz;
    column.each_place([&](int i, int y) { to[y * modes.pitch] = values[i]; });
}
