/* The transform of one line by a team of threads, in registers (Stockham's algorithm).
 *
 * Each of the team's THREADS holds POINTS values: thread t has the places t, t + THREADS, ...,
 * both before and after. Between two passes the team trades values through shared memory. All
 * threads of a block must take part, for it has the block's barriers. */
#pragma once

#include "pipeline/fused/butterfly.cuh"

/* Each precision compiles these templates anew, so the linker must not merge them. */
namespace
{

/* Values are traded as a `Word`: whole (Complex), or one part at a time in half the room (Real). */
template <int LENGTH, int POINTS_EACH, class TradedWord>
struct Transform {
    using Word = TradedWord;
    static constexpr int N = LENGTH;
    static constexpr int POINTS = POINTS_EACH;
    static constexpr int THREADS = N / POINTS;
    static constexpr int BANKS = 128 / sizeof(Word); /* the words that move in one cycle */
    static constexpr int WORDS = N + N / POINTS;     /* of shared memory, for each line */

    int thread;
    Word *shared;
    const Complex *roots; /* see fused.h */

    __device__ __forceinline__ void forward(Complex (&values)[POINTS]) const
    {
        pass<1>(values);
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

    /* Joins transforms of length DONE, RADIX at a time. The first pass takes any factor of 3. */
    template <int DONE>
    __device__ __forceinline__ void pass(Complex (&values)[POINTS]) const
    {
        constexpr int RADIX = DONE == 1 ? POINTS : MIN(POINTS & -POINTS, N / DONE);
        constexpr int EACH = POINTS / RADIX; /* butterflies for each thread */
        unrolled<EACH>([&](auto b) {
            Complex in[RADIX], out[RADIX];
            unrolled<RADIX>([&](auto r) { in[r] = values[b + r * EACH]; });
            if constexpr (DONE > 1)
                twiddle<RADIX, DONE * RADIX>(in, (unsigned)(thread + b * THREADS) % DONE);
            butterfly<RADIX>(in, out);
            unrolled<RADIX>([&](auto r) { values[b + r * EACH] = out[r]; });
        });
        if constexpr (DONE * RADIX < N) {
            if constexpr (std::is_same_v<Word, Complex>) {
                trade<DONE, RADIX>([&](int i) -> Word & { return values[i]; });
            } else {
                trade<DONE, RADIX>([&](int i) -> Word & { return values[i].re; });
                trade<DONE, RADIX>([&](int i) -> Word & { return values[i].im; });
            }
            pass<DONE * RADIX>(values);
        }
    }

    /* Multiplies value r by w^r, where w = exp(-2 pi i k / SPAN). Loading every power would cost as
     * much as the trade does, so they are multiplied up from w and w^4. */
    template <int RADIX, int SPAN>
    __device__ __forceinline__ void twiddle(Complex (&values)[RADIX], int k) const
    {
        Complex w[RADIX];
        unrolled<RADIX>([&](auto r) {
            if constexpr (r == 1 || r == 4)
                w[r] = roots[SPAN / r / 2 + k];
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
    template <int DONE, int RADIX, class Part>
    __device__ __forceinline__ void trade(Part part) const
    {
        constexpr unsigned SPAN = DONE * RADIX;
        constexpr unsigned WANTED = DONE == 1 ? 1 : (DONE + SPAN * (BANKS - 1)) % BANKS;
        constexpr unsigned GAP = WANTED * POINTS <= SPAN ? WANTED : 0;
        constexpr int EACH = POINTS / RADIX;
        __syncthreads();
        unrolled<EACH>([&](auto b) {
            const unsigned number = thread + b * THREADS;
            Word *run = shared + number / DONE * (SPAN + GAP) + number % DONE;
            unrolled<RADIX>([&](auto r) { run[r * DONE] = part(b + r * EACH); });
        });
        __syncthreads();
        unrolled<POINTS>([&](auto i) {
            constexpr unsigned FIRST = i * THREADS;
            /* Split so that the compiler sees few addresses, and constant offsets from them. */
            const unsigned gaps =
                FIRST / SPAN + (SPAN % THREADS ? (thread + FIRST % SPAN) / SPAN : 0);
            part(i) = shared[thread + FIRST + gaps * GAP];
        });
    }
};

} // namespace
