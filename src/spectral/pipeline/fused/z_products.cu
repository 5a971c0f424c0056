/* The inverse z transforms, one group's products, and their forward z transforms. Physical values
 * never leave the multiprocessor. What the inputs and products are, equations/products.h says.
 * A block takes LINES lines. */
#include "platform/base/atomics.h"
#include "spectral/equations/products.h"
#include "spectral/pipeline/fused/real_line.cuh"

constexpr Coupling GROUP = (Coupling)COUPLING;
constexpr int INPUTS = input_count(GROUP);
constexpr int PRODUCTS = product_count(GROUP);
/* Products that share a square root are all made at once, in the place of the inputs. */
constexpr bool MULTIPLIES_AT_ONCE = has_strain(GROUP);

/* A thread's physical values of every input. The first HELD stay in registers, and the others wait
 * in shared memory, where their modes arrive too. */
struct Inputs {
    Complex held[HELD][POINTS];

    /* This team's LENGTH values of shared memory for an input. */
    DEVICE Complex *slot(int input)
    {
        const int team = threadIdx.x / THREADS;
        return (Complex *)shared_memory + LINES * WORDS + ((input - HELD) * LINES + team) * LENGTH;
    }

    DEVICE Complex &waiting(int input, int i)
    {
        return slot(input)[i * THREADS + threadIdx.x % THREADS];
    }

    __device__ __forceinline__ Complex &at(int input, int i)
    {
        return input < HELD ? held[input][i] : waiting(input, i);
    }

    /* Calls body(even, odd) with the inputs at value i's two points. */
    template <class Body>
    __device__ __forceinline__ void at_points(int i, Body body)
    {
        Real even[INPUTS], odd[INPUTS];
        unrolled<INPUTS>([&](auto input) {
            const Complex value = at(input, i);
            even[input] = value.re;
            odd[input] = value.im;
        });
        body(even, odd);
    }

    /* Keeps the compiler from computing every product ahead of the loop, in registers it lacks. */
    __device__ __forceinline__ void pin()
    {
        unrolled<HELD * POINTS>([&](auto i) {
            Complex &value = held[i / POINTS][i % POINTS];
#ifdef WHORL_SINGLE
            asm volatile("" : "+f"(value.re), "+f"(value.im));
#else
            asm volatile("" : "+d"(value.re), "+d"(value.im));
#endif
        });
    }
};

/* Starts a line's retained modes on their way into shared memory, without taking registers. */
DEVICE void stage_modes(const Complex *from, Complex *to)
{
    unrolled<CUT / THREADS + 1>([&](auto i) {
        const int k = threadIdx.x % THREADS + i * THREADS;
        if (k > CUT)
            return;
#if __CUDA_ARCH__ >= 800
        asm volatile("cp.async.ca.shared.global [%0], [%1], %2;" ::"r"(
                         (unsigned)__cvta_generic_to_shared(to + k)),
                     "l"(from + k), "n"(sizeof(Complex))
                     : "memory");
#else
        to[k] = from[k];
#endif
    });
}

DEVICE void wait_for_staged()
{
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.wait_all;" ::: "memory");
#endif
    __syncthreads();
}

DEVICE void to_points(const RealLine &line, const ProductGroup &group, int input,
                      Complex (&values)[POINTS])
{
    line.inverse(values);
    unrolled<POINTS>([&](auto i) {
        values[i] = complex_of(input_value(GROUP, &group, input, values[i].re),
                               input_value(GROUP, &group, input, values[i].im));
    });
}

/* All loads come first, so that the line waits for memory only once. */
DEVICE void read_inputs(const ZPass &pass, const RealLine &line, int64_t offset, Inputs &inputs)
{
    const auto modes_of_input = [&](int input) {
        return (const Complex *)pass.inputs + pass.group.inputs[input] * pass.field_stride + offset;
    };
    unrolled<INPUTS - HELD>(
        [&](auto i) { stage_modes(modes_of_input(HELD + i), Inputs::slot(HELD + i)); });
    unrolled<HELD>([&](auto input) { line.load(modes_of_input(input), inputs.held[input]); });
    if constexpr (HELD < INPUTS)
        wait_for_staged();

        /* The waiting inputs share one copy of the transform, to spare the instruction cache. */
#pragma unroll 1
    for (int input = HELD; input < INPUTS; input++) {
        Complex values[POINTS];
        line.load(Inputs::slot(input), values);
        to_points(line, pass.group, input, values);
        unrolled<POINTS>([&](auto i) { inputs.waiting(input, i) = values[i]; });
    }
    unrolled<HELD>([&](auto input) { to_points(line, pass.group, input, inputs.held[input]); });
}

DEVICE void raise_cfl_rate(Inputs &inputs, const ZPass &pass, int line)
{
    const ProductGroup &group = pass.group;
    const double per_x = pass.x_inverse_spacing ? pass.x_inverse_spacing[line / pass.plane_lines]
                                                : group.inverse_spacing[X];
    double rate = 0;
    unrolled<POINTS>([&](auto i) {
        inputs.at_points(i, [&](const Real *even, const Real *odd) {
            rate = larger(rate, larger(local_cfl_rate(GROUP, &group, per_x, even),
                                       local_cfl_rate(GROUP, &group, per_x, odd)));
        });
    });
    rate = combine_warp(rate, false);
    if (threadIdx.x % WARP == 0)
        raise_to(pass.cfl_rate, rate);
}

DEVICE void store_velocity(Inputs &inputs, const ZPass &pass, int line)
{
    Complex *pairs = (Complex *)pass.velocity + (int64_t)line * LENGTH + threadIdx.x % THREADS;
    unrolled<velocity_inputs(GROUP)>([&](auto axis) {
        unrolled<POINTS>([&](auto i) {
            pairs[axis * (pass.velocity_stride / 2) + i * THREADS] = inputs.at(axis, i);
        });
    });
}

DEVICE Complex product_pair(const ProductGroup &group, int product, const Real *even,
                            const Real *odd)
{
    return complex_of(product_value(GROUP, &group, product, even),
                      product_value(GROUP, &group, product, odd));
}

DEVICE void multiply_at_once(Inputs &inputs, const ProductGroup &group)
{
    unrolled<POINTS>([&](auto i) {
        inputs.at_points(i, [&](const Real *even, const Real *odd) {
            unrolled<PRODUCTS>([&](auto product) {
                inputs.at(product, i) = product_pair(group, product, even, odd);
            });
        });
    });
}

DEVICE void find_product(Inputs &inputs, const ProductGroup &group, int product,
                         Complex (&values)[POINTS])
{
    unrolled<POINTS>([&](auto i) {
        if constexpr (MULTIPLIES_AT_ONCE)
            values[i] = inputs.at(product, i);
        else
            inputs.at_points(i, [&](const Real *even, const Real *odd) {
                values[i] = product_pair(group, product, even, odd);
            });
    });
}

extern "C" __global__ void __launch_bounds__(LINES *THREADS, BLOCKS)
    z_products(ARGUMENTS(ZPass) pass)
{
    const ProductGroup &group = pass.group;
    const int team = threadIdx.x % (LINES * THREADS) / THREADS;
    /* Teams past the end repeat the last line, and write what its own team does. */
    const int number = MIN((int)blockIdx.x * LINES + team, pass.lines - 1);
    const int64_t offset = (int64_t)number * pass.pitch;
    const RealLine line = {{(int)(threadIdx.x % THREADS), (Complex *)shared_memory + team * WORDS,
                            (const Complex *)pass.roots}};

    Inputs inputs;
    read_inputs(pass, line, offset, inputs);
#ifdef SHOWS_VELOCITY
    if (pass.velocity)
        store_velocity(inputs, pass, number);
#endif
    if (!has_scalar(GROUP) && pass.cfl_rate)
        raise_cfl_rate(inputs, pass, number);
    if constexpr (MULTIPLIES_AT_ONCE)
        multiply_at_once(inputs, group);

#pragma unroll 1
    for (int product = 0; product < PRODUCTS; product++) {
        inputs.pin();
        Complex values[POINTS];
        unrolled<PRODUCTS>([&](auto which) {
            if (which == product)
                find_product(inputs, group, which, values);
        });
        line.forward(values);
        line.store(values, (Complex *)pass.products +
                               (group.product + product) * pass.field_stride + offset);
    }
}
