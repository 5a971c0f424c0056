/* From formulas of the retained modes to columns along x. The zeros in between exist only in
 * registers. */
#include "equations/inputs.h"
#include "pipeline/fused/columns.cuh"

COLUMN_KERNEL x_inverse(ARGUMENTS(XInverse) pass)
{
    const Modes &modes = pass.modes;
    const Column column(modes, modes.rows.count, pass.roots, 0);
    StageInput input = pass.inputs[blockIdx.y];
    if (!HAS_DERIVATIVES)
        input.kind = FIELD_INPUT;

    Complex values[POINTS] = {};
    column.each_retained([&](int i, int mx) {
        values[i] = input_mode(&modes, pass.fields, input, {column.outer, place_of(mx, RETAINED), column.mz});
    });
    column.inverse(values);
    column.each_place([&](int i, int x) {
        ((Complex *)column_row(&pass.columns, blockIdx.y, x, column.outer))[column.mz] = values[i];
    });
}
