/* From columns along x to a field's retained modes, with no update. */
#include "spectral/modes/shift.h"
#include "spectral/pipeline/fused/columns.cuh"

COLUMN_KERNEL(x_to_modes, XToModes)
{
    const Modes &modes = pass.modes;
    Column column(modes, modes.rows.count, pass.roots, 0);
    if (!column.keep_to_sphere(modes))
        return;
    const char *from = (const char *)((const Complex *)own_row(&modes, &pass.columns,
                                                               pass.to.summand.source + blockIdx.y,
                                                               column.exists ? column.outer : 0) +
                                      column.mz);
    Complex values[POINTS] = {};
    column.each_place([&](int i, int x) {
        values[i] = *(const Complex *)(from + x * pass.columns.plane_stride);
    });
    column.forward(values);
    apply_along_x(pass.to.summand, modes, column, values);
    Complex *centre =
        (Complex *)pass.to.fields + blockIdx.y * modes_per_field(&modes) + column.centre(modes);
    column.each_retained([&](int i, int mx) {
        const Index at = {column.outer, place_of(mx, RETAINED), column.mz};
        Complex *to = centre + offset_along_x(&modes, (int)at.j);
        const Complex value = shifted_back(&modes, pass.phases, at, values[i]);
        if (is_mode(&modes, at))
            *to = pass.to.adds ? add(*to, value) : value;
    });
}
