/* A real line of N points as a complex one of N / 2: even points in re, odd points in im.
 * Each line is transformed alone, so its bits cannot depend on a neighbour. */
#pragma once

#include "pipeline/fused/transform.cuh"

namespace
{

template <int N, int POINTS_EACH>
struct RealLine : Transform<N / 2, POINTS_EACH, Complex> {
    static constexpr int POINTS = POINTS_EACH;
    static constexpr int THREADS = N / 2 / POINTS;
    static constexpr int HALF = N / 2;
    static constexpr int CUT = (N - 1) / 3;

    /* Reads the retained modes of a line, as the spectrum that `inverse` takes to its points. */
    __device__ __forceinline__ void load(const Complex *modes, Complex (&values)[POINTS]) const
    {
        const Complex root = this->roots[HALF + this->thread];
        unrolled<POINTS>([&](auto i) {
            const int k = this->thread + i * THREADS;
            const Complex mode = k <= CUT ? modes[k] : Complex{};
            const Complex mirror = HALF - k <= CUT ? modes[HALF - k] : Complex{};
            values[i] = fold(mode, mirror, times_i(conjugate(turned<i, 2 * POINTS>(root))));
        });
    }

    /* Writes the retained modes of a line, from the spectrum that `forward` made of its points. */
    __device__ __forceinline__ void store(const Complex (&values)[POINTS], Complex *modes) const
    {
        /* The mirror of k is HALF - k, which another thread holds; that of 0 is itself. */
        __syncthreads();
        unrolled<POINTS>([&](auto i) {
            if constexpr ((i + 1) * THREADS > HALF - CUT)
                this->shared[this->thread + i * THREADS] = values[i];
        });
        __syncthreads();
        const Complex root = this->roots[HALF + this->thread];
        unrolled<POINTS>([&](auto i) {
            const int k = this->thread + i * THREADS;
            if (k > CUT)
                return;
            const Complex mirror = k == 0 ? values[0] : this->shared[HALF - k];
            modes[k] =
                scale(0.5, fold(values[i], mirror, times_minus_i(turned<i, 2 * POINTS>(root))));
        });
    }

  private:
    /* Parts the even points' spectrum from the odd points', and joins them again with a turn. */
    DEVICE Complex fold(Complex value, Complex mirror, Complex turn)
    {
        return add(add(value, conjugate(mirror)),
                   multiply(turn, subtract(value, conjugate(mirror))));
    }
};

} // namespace
