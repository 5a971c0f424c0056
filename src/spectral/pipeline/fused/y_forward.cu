/* From a batch of products to the retained rows of the terms. */
#include "spectral/equations/summands.h"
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

/* Leaves in `values` any term that the link closes. */
DEVICE void add_link(const Link &link, const Modes &modes, const Column &column,
                     Complex (&values)[POINTS])
{
    const auto planar = [&](int use) {
        return planar_of(link.factors[use], link.y_powers[use], link.z_powers[use],
                         link.is_imaginary[use], (Real)modes.unit[Z] * column.mz);
    };
    const auto ky = [&](int my) { return (Real)modes.unit[Y] * my; };
    const Planar keeping = planar(KEEPING);
    const Planar closing = planar(CLOSING);
    if (!link.has_kept && !link.is_used[CLOSING])
        column.each_retained(
            [&](int i, int my) { kept_mode(0, my) = apply_planar(keeping, ky(my), values[i]); });
    else if (link.has_kept && !link.is_used[KEEPING])
        column.each_retained([&](int i, int my) {
            values[i] = add(kept_mode(0, my), apply_planar(closing, ky(my), values[i]));
        });
    else
        column.each_retained([&](int i, int my) {
            const Complex before = link.has_kept ? kept_mode(0, my) : complex_of(0, 0);
            kept_mode(0, my) = add(link.is_used[CLOSING] ? complex_of(0, 0) : before,
                                   apply_planar(keeping, ky(my), values[i]));
            values[i] = add(before, apply_planar(closing, ky(my), values[i]));
        });
}

COLUMN_KERNEL y_forward(ARGUMENTS(YForward) work)
{
    const YPass &pass = work.pass;
    const Modes &modes = pass.modes;
    Column column(modes, pass.planes, pass.roots, 1);
    /* The longest chains come last in the list, and should start first. */
    const int chain = gridDim.y - 1 - blockIdx.y;
    const Complex *first =
        (const Complex *)pass.batch + column.outer * LENGTH * modes.pitch + column.mz;

#pragma unroll 1
    for (int place = work.starts[chain]; place < work.starts[chain + 1]; place++) {
        const Link &link = work.links[place];
        const Complex *from = first + link.product * pass.field_stride;
        column.pin();
        Complex values[POINTS] = {};
        column.each_place(
            [&](int i, int y) { values[i] = load_with_line(from + y * modes.pitch); });
        column.forward(values);
        if (!link.is_plain)
            add_link(link, modes, column, values);
        if (link.is_used[CLOSING])
            store_rows(pass, column, link.term, values);
    }
}
