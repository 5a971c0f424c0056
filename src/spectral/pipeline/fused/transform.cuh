/* The transform of one line by a team of threads, in registers (Stockham's algorithm).
 *
 * Each of the team's THREADS holds POINTS values: thread t has the places t, t + THREADS, ...,
 * both before and after. Between two passes the team trades values through shared memory. All
 * threads of a block must take part, for it has the block's barriers.
 *
 * The options that a kernel is compiled with give the shape: see LineShape, in line_shape.h. */
#pragma once

#include "spectral/pipeline/fused/arguments.h"
#include "spectral/pipeline/fused/butterfly.cuh"

constexpr int THREADS = LENGTH / POINTS;

/* Begins a kernel's definition, whose body has its arguments as `pass`. */
#ifdef IS_BATCHED
#define KERNEL(bounds, name, Type)                                                                 \
    DEVICE void name##_member(const Type &__restrict__ pass);                                      \
    extern "C" __global__ void bounds name(ARGUMENTS(MemberTable) table)                           \
    {                                                                                              \
        name##_member(MEMBER_ARGUMENTS(Type, table));                                              \
    }                                                                                              \
    DEVICE void name##_member(const Type &__restrict__ pass)
#else
#define KERNEL(bounds, name, Type) extern "C" __global__ void bounds name(ARGUMENTS(Type) pass)
#endif

extern __shared__ __align__(16) char shared_memory[];

/* Values are traded as a `Word`: whole (Complex), or one part at a time in half the room (Real). */
template <class Word>
struct Transform {
    static constexpr int BANKS = BANK_BYTES / sizeof(Word);

    int thread;
    Word *shared;         /* WORDS of them */
    const Complex *roots; /* see arguments.h */

    __device__ __forceinline__ void forward(Complex (&values)[POINTS]) const
    {
        Complex first[POINTS];
        unrolled<POINTS>([&](auto i) { first[i] = values[i]; });
        pass<1, THREADS, RADICES>(first, values);
    }

    __device__ __forceinline__ void inverse(Complex (&values)[POINTS]) const
    {
        swap_parts(values);
        forward(values);
        swap_parts(values);
    }

  private:
    DEVICE void swap_parts(Complex (&values)[POINTS])
    {
        unrolled<POINTS>([&](auto i) { values[i] = complex_of(values[i].im, values[i].re); });
    }

    /* A thread does the butterflies thread + b × THREADS of a pass, and holds value r of each at
     * b + r × EACH. Where the radix does not divide POINTS, some threads have one fewer. */
    template <int RADIX>
    static constexpr int EACH = (POINTS + RADIX - 1) / RADIX;

    template <int RADIX, class Body>
    __device__ __forceinline__ void each_butterfly(Body body) const
    {
        unrolled<EACH<RADIX>>([&](auto b) {
            if ((b + 1) * THREADS <= LENGTH / RADIX || thread + b * THREADS < LENGTH / RADIX)
                body(b, (unsigned)(thread + b * THREADS));
        });
    }

    /* Joins transforms of length DONE, RADIX at a time. Its roots start at TABLE. */
    template <int DONE, int TABLE, int RADIX, int... LATER>
    __device__ __forceinline__ void pass(Complex *values, Complex *result) const
    {
        each_butterfly<RADIX>([&](auto b, unsigned number) {
            Complex in[RADIX], out[RADIX];
            unrolled<RADIX>([&](auto r) { in[r] = values[b + r * EACH<RADIX>]; });
            if constexpr (DONE > 1)
                twiddle<RADIX, DONE>(in, roots + TABLE + number % DONE);
            butterfly<RADIX>(in, out);
            unrolled<RADIX>([&](auto r) { values[b + r * EACH<RADIX>] = out[r]; });
        });
        if constexpr (sizeof...(LATER) > 0)
            next_pass<DONE, TABLE + pass_root_count(DONE, RADIX), RADIX, LATER...>(values, result);
        else
            unrolled<POINTS>([&](auto i) { result[i] = values[i]; });
    }

    template <int DONE, int TABLE, int RADIX, int NEXT, int... LATER>
    __device__ __forceinline__ void next_pass(const Complex *values, Complex *result) const
    {
        Complex next[EACH<NEXT> * NEXT];
        if constexpr (sizeof(Word) == sizeof(Complex)) {
            trade<DONE, RADIX, NEXT>(
                values, next, [](auto &z) -> auto & { return z; });
        } else {
            trade<DONE, RADIX, NEXT>(
                values, next, [](auto &z) -> auto & { return z.re; });
            trade<DONE, RADIX, NEXT>(
                values, next, [](auto &z) -> auto & { return z.im; });
        }
        pass<DONE * RADIX, TABLE, NEXT, LATER...>(next, result);
    }

    /* Multiplies value r by w^r, where w is at `root`. Loading every power would cost as
     * much as the trade does, so they are multiplied up from w and w^4. */
    template <int RADIX, int DONE>
    __device__ __forceinline__ void twiddle(Complex *values, const Complex *root) const
    {
        Complex w[RADIX];
        unrolled<RADIX>([&](auto r) {
            if constexpr (r == 1 || r == 4)
                w[r] = root[r == 1 ? 0 : DONE];
            else if constexpr (r > 1) {
                constexpr int STEP = r < 4 ? 1 : r % 4 == 0 ? (r + 4) / 8 * 4 : r % 4;
                w[r] = multiply(w[r - STEP], w[STEP]);
            }
            if constexpr (r > 0)
                values[r] = multiply(values[r], w[r]);
        });
    }

    /* Neighbouring threads write runs of DONE words that lie a SPAN apart. Where there is room, a
     * gap after each span starts a run in the bank after the one in which the last ended. */
    template <int DONE, int RADIX, int NEXT, class Part>
    __device__ __forceinline__ void trade(const Complex *from, Complex *to, Part part) const
    {
        constexpr unsigned SPAN = DONE * RADIX;
        constexpr unsigned WANTED = DONE == 1 ? 1 - RADIX % 2 : (DONE + SPAN * (BANKS - 1)) % BANKS;
        constexpr unsigned GAP = LENGTH + WANTED * (LENGTH / SPAN) <= WORDS ? WANTED : 0;
        __syncthreads();
        each_butterfly<RADIX>([&](auto b, unsigned number) {
            Word *run = shared + number / DONE * (SPAN + GAP) + number % DONE;
            unrolled<RADIX>([&](auto r) { run[r * DONE] = part(from[b + r * EACH<RADIX>]); });
        });
        __syncthreads();
        each_butterfly<NEXT>([&](auto b, unsigned) {
            unrolled<NEXT>([&](auto r) {
                constexpr unsigned FIRST = decltype(b)() * THREADS + r * (LENGTH / NEXT);
                /* Split so that the compiler sees few addresses, and constant offsets from them. */
                const unsigned gaps =
                    FIRST / SPAN +
                    (FIRST % SPAN + THREADS > SPAN ? (thread + FIRST % SPAN) / SPAN : 0);
                part(to[b + r * EACH<NEXT>]) = shared[thread + FIRST + gaps * GAP];
            });
        });
    }
};
