/* From retained rows to columns along y, for a batch of planes. */
#include "spectral/pipeline/fused/columns.cuh"

COLUMN_KERNEL y_inverse(ARGUMENTS(YPass) pass)
{
    const Modes &modes = pass.modes;
    const Column column(modes, pass.planes, pass.roots, 0);
    const int field = blockIdx.y;

    Complex values[POINTS] = {};
    column.each_retained([&](int i, int my) {
        const void *row = find_row_of(&modes, &pass.rows, field, column.outer, my, column.mz);
        if (!MAY_BE_SPHERE || row)
            values[i] = ((const Complex *)row)[column.mz];
    });
    column.inverse(values);
    Complex *to = (Complex *)pass.batch + field * pass.field_stride +
                  column.outer * LENGTH * modes.pitch + column.mz;
    column.each_place([&](int i, int y) { to[y * modes.pitch] = values[i]; });
}
