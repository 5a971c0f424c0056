/* The inverse z transforms, one group's products, and their forward z transforms. Physical values
 * never leave the multiprocessor. What the inputs and products are, equations/products.h says. */
#include "equations/products.h"
#include "pipeline/fused/launch.cuh"
#include "pipeline/fused/real_line.cuh"

namespace
{

template <int N, Coupling COUPLING>
struct Shape {
    using Line = RealLine<N, N % 3 == 0 ? 12 : 8>;
    static constexpr int INPUTS = INPUT_COUNT(COUPLING);
    static constexpr int PRODUCTS = PRODUCT_COUNT(COUPLING);
    /* A block is one line, or as many as fill a warp, so that a barrier holds up little. */
    static constexpr int LINES = MAX(WARP / Line::THREADS, 1);
    static constexpr int THREADS = LINES * Line::THREADS;
    /* The velocity stays in registers, and any other input waits in shared memory. */
    static constexpr int HELD = MOMENTUM_FIELDS;
    /* As many blocks as leave each thread that, a product, and 36 registers to work with. Each of a
     * multiprocessor's four schedulers has 512 for a lane. */
    static constexpr int REGISTERS = (HELD + 1) * Line::POINTS * sizeof(Complex) / 4 + 36;
    static constexpr int BLOCKS = MAX(4 * (512 / REGISTERS) * WARP / THREADS, 1);
    static constexpr size_t SHARED_BYTES =
        sizeof(Complex) * LINES * (Line::WORDS + (INPUTS - HELD) * Line::HALF);
};

/* A thread's physical values of every input. */
template <class Shape>
struct Inputs {
    static constexpr int POINTS = Shape::Line::POINTS;
    Complex held[Shape::HELD][POINTS];

    __device__ __forceinline__ Complex &at(int input, int i)
    {
        if (input < Shape::HELD)
            return held[input][i];
        Complex *waiting = (Complex *)shared_memory + Shape::LINES * Shape::Line::WORDS;
        return waiting[((input - Shape::HELD) * POINTS + i) * Shape::THREADS + threadIdx.x];
    }

    /* Applies a formula to the inputs at each of value i's two points. */
    template <class Formula>
    __device__ __forceinline__ Complex apply(int i, Formula formula)
    {
        Real even[Shape::INPUTS], odd[Shape::INPUTS];
        unrolled<Shape::INPUTS>([&](auto input) {
            const Complex value = at(input, i);
            even[input] = value.re;
            odd[input] = value.im;
        });
        return complex_of(formula(even), formula(odd));
    }

    /* Keeps the compiler from computing every product ahead of the loop, in registers it lacks. */
    __device__ __forceinline__ void pin()
    {
        unrolled<Shape::HELD * POINTS>([&](auto i) {
            Complex &value = held[i / POINTS][i % POINTS];
#ifdef WHORL_SINGLE
            asm volatile("" : "+f"(value.re), "+f"(value.im));
#else
            asm volatile("" : "+d"(value.re), "+d"(value.im));
#endif
        });
    }
};

template <class Shape, Coupling COUPLING>
DEVICE void raise_cfl_rate(Inputs<Shape> &inputs, const ProductGroup &group, double *cfl_rate)
{
    double rate = 0;
    unrolled<Shape::Line::POINTS>([&](auto i) {
        const Complex rates = inputs.apply(
            i, [&](const Real *point) { return local_cfl_rate(COUPLING, &group, point); });
        rate = larger(rate, larger(rates.re, rates.im));
    });
    rate = combine_warp(rate, false);
    if (threadIdx.x % WARP == 0)
        raise_to(cfl_rate, rate);
}

template <class Shape, Coupling COUPLING>
__global__ void __launch_bounds__(Shape::THREADS, Shape::BLOCKS)
    z_products(ProductGroup group, const Complex *fields, Complex *products, int64_t field_stride,
               int pitch, const Complex *roots, double *cfl_rate)
{
    using Line = typename Shape::Line;
    const int team = threadIdx.x % Shape::THREADS / Line::THREADS;
    const int64_t offset = ((int64_t)blockIdx.x * Shape::LINES + team) * pitch;
    const Line line = {
        {(int)(threadIdx.x % Line::THREADS), (Complex *)shared_memory + team * Line::WORDS, roots}};

    /* All loads come first, so that the line waits for memory only once. */
    Inputs<Shape> inputs;
    Complex values[Line::POINTS];
    unrolled<Shape::INPUTS>([&](auto input) {
        line.load(fields + input_field(&group, input) * field_stride + offset, values);
        unrolled<Line::POINTS>([&](auto i) { inputs.at(input, i) = values[i]; });
    });
    unrolled<Shape::INPUTS>([&](auto input) {
        unrolled<Line::POINTS>([&](auto i) { values[i] = inputs.at(input, i); });
        line.inverse(values);
        unrolled<Line::POINTS>([&](auto i) {
            inputs.at(input, i) = complex_of(input_value(COUPLING, &group, input, values[i].re),
                                             input_value(COUPLING, &group, input, values[i].im));
        });
    });
    if (COUPLING != WITH_SCALAR && cfl_rate)
        raise_cfl_rate<Shape, COUPLING>(inputs, group, cfl_rate);

#pragma unroll 1
    for (int product = 0; product < Shape::PRODUCTS; product++) {
        inputs.pin();
        unrolled<Shape::PRODUCTS>([&](auto which) {
            if (which == product)
                unrolled<Line::POINTS>([&](auto i) {
                    values[i] = inputs.apply(i, [&](const Real *point) {
                        return product_value(COUPLING, which, point);
                    });
                });
        });
        line.forward(values);
        line.store(values, products + (group.product + product) * field_stride + offset);
    }
}

template <Coupling COUPLING>
Status launch_group(const Fused *fused, const ProductGroup *group, int planes, double *cfl_rate)
{
    const Modes &modes = fused->setup->modes;
    return for_side(modes.grid.n[Z], [&](auto n) {
        using Shaped = Shape<n, COUPLING>;
        static_assert(32 % Shaped::LINES == 0, "every ny is a multiple of 32");
        return launch(fused, z_products<Shaped, COUPLING>, planes * modes.grid.n[Y] / Shaped::LINES,
                      Shaped::THREADS, Shaped::SHARED_BYTES, *group, (const Complex *)fused->fields,
                      (Complex *)fused->products, fused->field_stride, modes.pitch,
                      (const Complex *)fused->roots[Z], cfl_rate);
    });
}

} // namespace

Status VARIANT(z_products)(const Fused *fused, const ProductGroup *group, int planes,
                           double *cfl_rate)
{
    if (group->coupling == WITH_MAGNETIC)
        return launch_group<WITH_MAGNETIC>(fused, group, planes, cfl_rate);
    if (group->coupling == WITH_SCALAR)
        return launch_group<WITH_SCALAR>(fused, group, planes, cfl_rate);
    return launch_group<VELOCITY_ALONE>(fused, group, planes, cfl_rate);
}
