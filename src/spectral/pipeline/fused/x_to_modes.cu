/* From columns along x to a field's retained modes, with no update. */
#include "spectral/equations/summands.h"
#include "spectral/modes/shift.h"
#include "spectral/pipeline/fused/columns.cuh"

COLUMN_KERNEL x_to_modes(ARGUMENTS(XToModes) pass)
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
    const int64_t first = blockIdx.y * modes_per_field(&modes);
    column.each_retained([&](int i, int mx) {
        const Index at = {column.outer, place_of(mx, RETAINED), column.mz};
        if (is_mode(&modes, at))
            store_term(&modes, &pass.to, at, first + retained_offset(&modes, at),
                       shifted_back(&modes, pass.phases, at, values[i]));
    });
}
