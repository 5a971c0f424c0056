/* From one equation's fluxes to its update. Their retained modes wait in shared memory for the
 * last of them, and never reach the device's memory. */
#include "equations/update.h"
#include "pipeline/fused/columns.cuh"

/* The shared memory leaves room for few threads, which alone cannot keep the memory busy. So they
 * ask for the state this many turns of the update's loop ahead. */
constexpr int TURNS_AHEAD = 3;

template <class Column>
DEVICE void prefetch_state(const Update &update, const Column &column, int place)
{
    if (!column.exists || place >= Column::RETAINED)
        return;
    const int64_t offset = mode_offset(&update.modes, {column.outer, place, column.mz});
    for (int i = 0; i < update.equation.field_count; i++) {
        prefetch(field_of(&update, update.state, update.equation.field + i) + offset);
        if (!update.stage.rate_is_zero)
            prefetch(field_of(&update, update.rate, update.equation.field + i) + offset);
    }
}

template <class Column>
static __global__ void __launch_bounds__(MAX_TILE_THREADS, 1)
    x_forward(const __grid_constant__ Update update, Columns columns, const void *roots)
{
    const int last = update.equation.flux_count - 1;
    Column column(update.modes, update.modes.rows.count, roots, after_sets<Column>(last));
    const auto flux_at = [&](int flux, int x) {
        return (const Complex *)column_row(&columns, update.equation.flux + flux, x, column.outer) +
               column.mz;
    };

#pragma unroll 1
    for (int flux = 0; flux <= last; flux++) {
        column.pin();
        Complex values[Column::POINTS] = {};
        column.each_place([&](int i, int x) { values[i] = *flux_at(flux, x); });
        if (flux < last)
            column.each_place([&](int, int x) { prefetch(flux_at(flux + 1, x)); });
        for (int turn = 0; turn < TURNS_AHEAD && flux == last; turn++)
            prefetch_state(update, column, column.thread + turn * Column::THREADS);
        column.forward(values);
        if (flux == last)
            __syncthreads(); /* its set lies over the transform's words */
        column.each_retained([&](int i, int mx) { kept_mode<Column>(flux, mx) = values[i]; });
    }
    __syncthreads();

#pragma unroll 1
    for (int place = column.thread; column.exists && place < Column::RETAINED;
         place += Column::THREADS) {
        prefetch_state(update, column, place + TURNS_AHEAD * Column::THREADS);
        update_mode(&update, {column.outer, place, column.mz}, &kept_mode<Column>(0, place),
                    Column::RETAINED * blockDim.x);
    }
}

Status VARIANT(x_forward)(const Fused *fused, const Update *update)
{
    const Modes &modes = fused->setup->modes;
    const int fluxes = update->equation.flux_count;
    return for_side(modes.grid.n[X], [&](auto n) {
        const Tiling<Column<n>> tiling(fused, modes.rows.count, fluxes, fluxes - 1);
        return launch(fused, x_forward<Column<n>>, tiling.blocks, tiling.threads,
                      tiling.shared_bytes, *update, fused->setup->columns, fused->roots[X]);
    });
}
