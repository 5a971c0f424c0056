/* From retained rows to columns along y, for a batch of planes. */
#include "pipeline/fused/columns.cuh"

template <class Column>
static __global__ void __launch_bounds__(MAX_TILE_THREADS, 1)
    y_inverse(Modes modes, Rows rows, int planes, Complex *fields, int64_t field_stride,
              const void *roots)
{
    const Column column(modes, planes, roots, shared_memory);
    const int field = blockIdx.y;

    Complex values[Column::POINTS] = {};
    column.each_retained([&](int i, int my) {
        values[i] =
            ((const Complex *)find_row(&rows, field, column.outer, row_of(&modes, my)))[column.mz];
    });
    column.inverse(values);
    Complex *to =
        fields + field * field_stride + column.outer * Column::N * modes.pitch + column.mz;
    column.each_place([&](int i, int y) { to[y * modes.pitch] = values[i]; });
}

Status VARIANT(y_inverse)(const Fused *fused, const Rows *rows, int planes, int field_count)
{
    const Modes &modes = fused->setup->modes;
    return for_side(modes.grid.n[Y], [&](auto n) {
        const Tiling<Column<n>> tiling(fused, planes);
        return launch(fused, y_inverse<Column<n>>, dim3(tiling.blocks.x, field_count),
                      tiling.threads, tiling.shared_bytes, modes, *rows, planes,
                      (Complex *)fused->fields, fused->field_stride, fused->roots[Y]);
    });
}
