/* From a batch of products to the retained rows of the terms. */
#include "spectral/equations/products.h"
#include "spectral/pipeline/fused/columns.cuh"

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

/* A sphere's rows are all looked up first: behind a store, each lookup would wait for the last. */
DEVICE void store_rows(const YPass &pass, const Column &column, int term,
                       const Complex (&values)[POINTS])
{
    const auto row_of = [&](int my) {
        return (Complex *)find_row_of(&pass.modes, &pass.rows, term, column.outer, my, column.mz);
    };
    if constexpr (MAY_BE_SPHERE) {
        Complex *rows[POINTS] = {};
        column.each_retained([&](int i, int my) { rows[i] = row_of(my); });
        unrolled<POINTS>([&](auto i) {
            if (rows[i])
                rows[i][column.mz] = values[i];
        });
    } else {
        column.each_retained([&](int i, int my) { row_of(my)[column.mz] = values[i]; });
    }
}

COLUMN_KERNEL y_forward(ARGUMENTS(YPass) pass)
{
    const Modes &modes = pass.modes;
    Column column(modes, pass.planes, pass.roots, 1);
    /* The longest chains come last in the list, and should start first. */
    const Chain chain = pass.chains[gridDim.y - 1 - blockIdx.y];
    const Real kz = (Real)modes.unit[Z] * column.mz;
    const Complex *from = (const Complex *)pass.batch + chain.product * pass.field_stride +
                          column.outer * LENGTH * modes.pitch + column.mz;

#pragma unroll 1
    for (int link = 0; link < chain.product_count; link++, from += pass.field_stride) {
        column.pin();
        Complex values[POINTS] = {};
        column.each_place(
            [&](int i, int y) { values[i] = load_with_line(from + y * modes.pitch); });
        column.forward(values);
        if (link == 0 && chain.product_count > 1) {
            column.each_retained([&](int i, int my) { kept_mode(0, my) = values[i]; });
            continue;
        }
        if (link > 0)
            column.each_retained([&](int i, int my) {
                const Complex before = kept_mode(0, my);
                kept_mode(0, my) = values[i];
                values[i] = paired_term((Real)modes.unit[Y] * my, before, kz, values[i]);
            });
        const int term = chain.term + MAX(link - 1, 0);
        store_rows(pass, column, term, values);
    }
}
