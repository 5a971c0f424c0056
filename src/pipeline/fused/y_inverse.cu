/* From retained rows to columns along y, for a batch of planes. */
#include "pipeline/fused/columns.cuh"

COLUMN_KERNEL y_inverse(ARGUMENTS(YPass) pass)
{
    const Modes &modes = pass.modes;
    Column column(modes, pass.planes, pass.roots, 0);
    if (!column.keep_to_sphere(modes, Y))
        return;
    const int field = blockIdx.y;

    Complex values[POINTS] = {};
    column.each_retained([&](int i, int my) {
        values[i] = ((const Complex *)find_row(&pass.rows, field, column.outer,
                                               row_of(&modes, my)))[column.mz];
    });
    column.inverse(values);
    Complex *to = (Complex *)pass.batch + field * pass.field_stride +
                  column.outer * LENGTH * modes.pitch + column.mz;
    column.each_place([&](int i, int y) { to[y * modes.pitch] = values[i]; });
}
