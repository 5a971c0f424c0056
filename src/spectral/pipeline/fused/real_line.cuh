/* A real line of 2 × LENGTH points as a complex one of LENGTH: even points in re, odd points in im.
 * Each line is transformed alone, so its bits cannot depend on a neighbour. */
#pragma once

#include "spectral/pipeline/fused/transform.cuh"

struct RealLine : Transform<Complex> {
    /* Reads the retained modes of a line, as the spectrum that `inverse` takes to its points. */
    __device__ __forceinline__ void load(const Complex *modes, Complex (&values)[POINTS]) const
    {
        const Complex root = roots[thread];
        unrolled<POINTS>([&](auto i) {
            const int k = thread + i * THREADS;
            const Complex mode = k <= CUT ? modes[k] : Complex{};
            const Complex mirror = LENGTH - k <= CUT ? modes[LENGTH - k] : Complex{};
            values[i] = fold(mode, mirror, times_i(conjugate(turned<i, 2 * POINTS>(root))));
        });
    }

    /* Writes the retained modes of a line, from the spectrum that `forward` made of its points. */
    __device__ __forceinline__ void store(const Complex (&values)[POINTS], Complex *modes) const
    {
        /* The mirror of k is LENGTH - k, which another thread holds; that of 0 is itself. */
        __syncthreads();
        unrolled<POINTS>([&](auto i) {
            if constexpr ((i + 1) * THREADS > LENGTH - CUT)
                shared[thread + i * THREADS] = values[i];
        });
        __syncthreads();
        const Complex root = roots[thread];
        unrolled<POINTS>([&](auto i) {
            const int k = thread + i * THREADS;
            if (k > CUT)
                return;
            const Complex mirror = k == 0 ? values[0] : shared[LENGTH - k];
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
