/* Random vector fields that are real and divergence-free. Only kernels include this. */
#pragma once

#include "base/random.h"
#include "equations/vectors.h"

/* Normally distributed, with a mean square of 1 (Box and Muller). */
FORMULA Complex complex_normal(uint64_t key)
{
    const double radius = sqrt(-log(random_uniform(random_key(key, 0))));
    const double angle = 2 * PI * random_uniform(random_key(key, 1));
    return complex_of((Real)(radius * cos(angle)), (Real)(radius * sin(angle)));
}

/* A normally distributed vector across k, with a mean square of 1, for k other than 0. It depends
 * on the mode's numbers and not on its place, so it is the same on every grid and rank. */
FORMULA void solenoidal_noise(uint64_t key, const Modes *modes, Index at, Complex noise[3])
{
    const int mx = mode_number(modes, at, X);
    const int my = mode_number(modes, at, Y);
    const int sign = at.k == 0 && (my < 0 || (my == 0 && mx < 0)) ? -1 : 1;
    key = random_key(random_key(random_key(key, sign * mx), sign * my), at.k);
    for (int axis = X; axis <= Z; axis++) {
        /* The projection leaves two of the three components. */
        const Complex drawn = scale((Real)sqrt(0.5), complex_normal(random_key(key, axis)));
        noise[axis] = sign > 0 ? drawn : conjugate(drawn);
    }
    project(wavevector(modes, at), noise);
}
