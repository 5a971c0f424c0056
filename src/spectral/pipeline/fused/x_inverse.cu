/* From formulas of the retained modes to columns along x. The zeros in between exist only in
 * registers. */
#include "spectral/equations/inputs.h"
#include "spectral/pipeline/fused/columns.cuh"

/* With the kind a constant, all of a thread's loads are under way at once. */
DEVICE void load_input(const XInverse &pass, const Column &column, InputKind kind,
                       Complex (&values)[POINTS])
{
    const Modes &modes = pass.modes;
    StageInput input = pass.inputs[blockIdx.y];
    input.kind = kind;
    const Complex *centre = (const Complex *)pass.fields + column.centre(modes);
    column.each_retained([&](int i, int mx) {
        const int place = place_of(mx, RETAINED);
        values[i] = input_mode(&modes, centre + offset_along_x(&modes, place), input,
                               {column.outer, place, column.mz});
    });
}

COLUMN_KERNEL x_inverse(ARGUMENTS(XInverse) pass)
{
    const Modes &modes = pass.modes;
    Column column(modes, modes.rows.count, pass.roots, 0);
    if (!column.keep_to_sphere(modes))
        return;

    Complex values[POINTS] = {};
    const InputKind kind = HAS_DERIVATIVES ? pass.inputs[blockIdx.y].kind : FIELD_INPUT;
    unrolled<STRAIN_INPUT + 1>([&](auto which) {
        if (which == kind)
            load_input(pass, column, (InputKind)(int)which, values);
    });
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
