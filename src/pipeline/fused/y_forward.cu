/* From a batch of products to the retained rows of the fluxes. */
#include "equations/products.h"
#include "pipeline/fused/columns.cuh"

/* Fluxes that share products form a chain, which one block works through. */
struct Chains {
    struct {
        int product, product_count, flux;
    } at[MAX_FLUXES];
    int count;
};

static Chains chains_of(const System &system)
{
    Chains chains = {};
    for (int i = 0; i < system.flux_count; i++) {
        const Flux flux = system.fluxes[i];
        if (flux.paired && i > 0 && system.fluxes[i - 1].last == flux.last - 1)
            chains.at[chains.count - 1].product_count++;
        else
            chains.at[chains.count++] = {flux.last - flux.paired, 1 + flux.paired, i};
    }
    return chains;
}

/* A tile may be half a cache line wide. This brings the other half into L2 for the next block. */
DEVICE Complex load_with_line(const Complex *address)
{
    Complex z;
#if __CUDA_ARCH__ < 750
    z = *address;
#elif defined(WHORL_SINGLE)
    asm volatile("ld.global.L2::128B.v2.f32 {%0, %1}, [%2];"
                 : "=f"(z.re), "=f"(z.im)
                 : "l"(address));
#else
    asm volatile("ld.global.L2::128B.v2.f64 {%0, %1}, [%2];"
                 : "=d"(z.re), "=d"(z.im)
                 : "l"(address));
#endif
    return z;
}

template <class Column>
static __global__ void __launch_bounds__(MAX_TILE_THREADS, 1)
    y_forward(Modes modes, Rows rows, int planes, const __grid_constant__ Chains chains,
              const Complex *products, int64_t field_stride, const void *roots)
{
    Column column(modes, planes, roots, after_sets<Column>(1));
    /* The longest chains come last in the list, and should start first. */
    const auto chain = chains.at[chains.count - 1 - blockIdx.y];
    const Real kz = (Real)modes.unit[Z] * column.mz;
    const Complex *from = products + chain.product * field_stride +
                          column.outer * Column::N * modes.pitch + column.mz;

#pragma unroll 1
    for (int link = 0; link < chain.product_count; link++, from += field_stride) {
        column.pin();
        Complex values[Column::POINTS] = {};
        column.each_place(
            [&](int i, int y) { values[i] = load_with_line(from + y * modes.pitch); });
        column.forward(values);
        if (link == 0 && chain.product_count > 1) {
            column.each_retained([&](int i, int my) { kept_mode<Column>(0, my) = values[i]; });
            continue;
        }
        if (link > 0)
            column.each_retained([&](int i, int my) {
                const Complex before = kept_mode<Column>(0, my);
                kept_mode<Column>(0, my) = values[i];
                values[i] = paired_flux((Real)modes.unit[Y] * my, before, kz, values[i]);
            });
        const int flux = chain.flux + MAX(link - 1, 0);
        column.each_retained([&](int i, int my) {
            ((Complex *)find_row(&rows, flux, column.outer, row_of(&modes, my)))[column.mz] =
                values[i];
        });
    }
}

Status VARIANT(y_forward)(const Fused *fused, const Rows *rows, int planes)
{
    const Modes &modes = fused->setup->modes;
    const Chains chains = chains_of(fused->setup->system);
    return for_side(modes.grid.n[Y], [&](auto n) {
        const Tiling<Column<n>> tiling(fused, planes, 1, 1);
        return launch(fused, y_forward<Column<n>>, dim3(tiling.blocks.x, chains.count),
                      tiling.threads, tiling.shared_bytes, modes, *rows, planes, chains,
                      (const Complex *)fused->products, fused->field_stride, fused->roots[Y]);
    });
}
