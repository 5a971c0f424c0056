/* From a batch of products to the retained rows of the terms. language/compiler/emit.c lists the
 * links of the chains. */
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
DEVICE void add_link(bool has_kept, bool closes, Summand closing, bool keeps, Summand keeping,
                     const Modes &modes, const Column &column, Complex (&values)[POINTS])
{
    column.each_retained([&](int i, int my) {
        const Vector k = {{0, (Real)modes.unit[Y] * my, (Real)modes.unit[Z] * column.mz}};
        const Complex nothing = {-0.0, -0.0};
        const Complex before = has_kept ? kept_mode(0, my) : nothing;
        if (keeps)
            kept_mode(0, my) =
                add(closes ? nothing : before, apply_summand(&keeping, k, values[i]));
        if (closes)
            values[i] = add(before, apply_summand(&closing, k, values[i]));
    });
}

#define UNPACKED(...) __VA_ARGS__
#define ADD_LINK(which, has_kept, closes, closing, keeps, keeping)                                 \
    if (place == which)                                                                            \
        add_link(has_kept, closes,                                                                 \
                 specialised(pass.summands[link.summands[CLOSING]], UNPACKED closing), keeps,      \
                 specialised(pass.summands[link.summands[KEEPING]], UNPACKED keeping), modes,      \
                 column, values);

COLUMN_KERNEL(y_forward, YForward)
{
    const YPass &lines = pass.lines;
    const Modes &modes = lines.modes;
    Column column(modes, lines.planes, lines.roots, 1);
    /* The longest chains come last in the list, and should start first. */
    const int chain = gridDim.y - 1 - blockIdx.y;
    const Complex *first =
        (const Complex *)lines.batch + column.outer * LENGTH * modes.pitch + column.mz;

#pragma unroll 1
    for (int place = pass.chains.starts[chain]; place < pass.chains.starts[chain + 1]; place++) {
        const Link &link = pass.chains.links[place];
        const Complex *from = first + link.product * lines.field_stride;
        column.pin();
        Complex values[POINTS] = {};
        column.each_place(
            [&](int i, int y) { values[i] = load_with_line(from + y * modes.pitch); });
        column.forward(values);
        EACH_LINK(ADD_LINK)
        if (link.summands[CLOSING] >= 0)
            store_rows(lines, column, link.term, values);
    }
}
