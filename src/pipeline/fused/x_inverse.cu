/* From retained modes to columns along x. The zeros in between exist only in registers. */
#include "pipeline/fused/columns.cuh"

template <class Column>
static __global__ void __launch_bounds__(MAX_TILE_THREADS, 1)
    x_inverse(Modes modes, const Complex *fields, Columns columns, const void *roots)
{
    const Column column(modes, modes.rows.count, roots, shared_memory);
    const int field = blockIdx.y;
    const Complex *from = fields + field * modes_per_field(&modes) +
                          mode_offset(&modes, {column.outer, 0, column.mz});

    Complex values[Column::POINTS] = {};
    column.each_retained(
        [&](int i, int mx) { values[i] = from[place_of(mx, Column::RETAINED) * modes.pitch]; });
    column.inverse(values);
    column.each_place([&](int i, int x) {
        ((Complex *)column_row(&columns, field, x, column.outer))[column.mz] = values[i];
    });
}

Status VARIANT(x_inverse)(const Fused *fused, const void *fields, int field_count)
{
    const Modes &modes = fused->setup->modes;
    return for_side(modes.grid.n[X], [&](auto n) {
        const Tiling<Column<n>> tiling(fused, modes.rows.count);
        return launch(fused, x_inverse<Column<n>>, dim3(tiling.blocks.x, field_count),
                      tiling.threads, tiling.shared_bytes, modes, (const Complex *)fields,
                      fused->setup->columns, fused->roots[X]);
    });
}
