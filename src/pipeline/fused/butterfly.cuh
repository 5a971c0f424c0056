/* A short forward transform within one thread's registers. */
#pragma once

#include "base/real.h"

#include <type_traits>

#define DEVICE static __device__ __forceinline__

/* A number that stays a constant to the compiler when it is passed to a generic lambda. */
template <int VALUE>
struct Constant {
    constexpr __host__ __device__ operator int() const
    {
        return VALUE;
    }
};

/* Calls body(i) for i = 0 to COUNT - 1, with i a Constant. */
template <int COUNT, class Body>
DEVICE void unrolled(Body body)
{
    if constexpr (COUNT > 0) {
        unrolled<COUNT - 1>(body);
        body(Constant<COUNT - 1>());
    }
}

/* The Taylor series of the cosine (from power 0) or the sine (from 1), for the compiler to sum. */
static constexpr double series(int power, long double turns)
{
    const long double angle = 2 * 3.141592653589793238462643383279503L * turns;
    long double sum = 0;
    for (long double term = power == 0 ? 1 : angle; power < 50; power += 2) {
        sum += term;
        term *= -angle * angle / ((power + 1) * (power + 2));
    }
    return (double)sum;
}

template <int K, int N>
static constexpr Real COSINE = series(0, (long double)K / N);
template <int K, int N>
static constexpr Real SINE = series(1, (long double)K / N);

/* z exp(-2 pi i K / N), for 0 <= K < N. */
template <int K, int N>
DEVICE Complex turned(Complex z)
{
    if constexpr (K == 0)
        return z;
    else if constexpr (4 * K >= N && N % 4 == 0)
        return times_minus_i(turned<K - N / 4, N>(z));
    else if constexpr (8 * K == N)
        return scale(COSINE<K, N>, add(z, times_minus_i(z)));
    else
        return multiply(z, complex_of(COSINE<K, N>, -SINE<K, N>));
}

/* Transforms in[0], in[STRIDE], ..., for a RADIX of 2^a or 3·2^a. */
template <int RADIX, int STRIDE = 1>
DEVICE void butterfly(const Complex *in, Complex *out)
{
    if constexpr (RADIX == 1) {
        out[0] = in[0];
    } else if constexpr (RADIX == 3) {
        const Complex sum = add(in[STRIDE], in[2 * STRIDE]);
        const Complex middle = add(in[0], scale(-0.5, sum));
        const Complex side = scale(SINE<1, 3>, times_minus_i(subtract(in[STRIDE], in[2 * STRIDE])));
        out[0] = add(in[0], sum);
        out[1] = add(middle, side);
        out[2] = subtract(middle, side);
    } else {
        constexpr int HALF = RADIX / 2;
        butterfly<HALF, 2 * STRIDE>(in, out);
        butterfly<HALF, 2 * STRIDE>(in + STRIDE, out + HALF);
        unrolled<HALF>([&](auto k) {
            const Complex odd = turned<k, RADIX>(out[HALF + k]);
            out[HALF + k] = subtract(out[k], odd);
            out[k] = add(out[k], odd);
        });
    }
}
