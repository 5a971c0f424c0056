/* Random vector fields that are real and divergence-free. Only kernels include this. */
#pragma once

#include "platform/base/random.h"
#include "spectral/modes/vectors.h"

/* Normally distributed, with a mean square of 1 (Box and Muller). */
POINTWISE Complex complex_normal(uint64_t key)
{
    const double radius = sqrt(-log(random_uniform(random_key(key, 0))));
    const double angle = 2 * PI * random_uniform(random_key(key, 1));
    return complex_of((Real)(radius * cos(angle)), (Real)(radius * sin(angle)));
}

/* A normally distributed vector across k, with a mean square of 1, for k other than 0. It depends
 * on the mode's numbers and not on its place, so it is the same on every grid and rank. */
POINTWISE void solenoidal_noise(uint64_t key, const Modes *modes, Index at, Complex noise[3])
{
    const int mx = mode_number(modes, at, X);
    const int my = mode_number(modes, at, Y);
    const int mz = mode_number(modes, at, Z);
    const int sign = mz == 0 && (my < 0 || (my == 0 && mx < 0)) ? -1 : 1;
    key = random_key(random_key(random_key(key, sign * mx), sign * my), mz);
    /* The projection takes one of the components. */
    const Real size = modes->grid.is_2d ? 1 : (Real)sqrt(0.5);
    for (int axis = X; axis <= Z; axis++) {
        const Complex drawn = scale(size, complex_normal(random_key(key, axis)));
        noise[axis] = sign > 0 ? drawn : conjugate(drawn);
    }
    if (modes->grid.is_2d)
        noise[Z] = complex_of(0, 0);
    project(wavevector(modes, at), noise);
}

/* Such noise is half right-handed and half left-handed. This gives the halves the shares
 * (1 ± helicity) / 2. They are the eigenvectors of curl / |k|, with the eigenvalues ±1. */
POINTWISE void make_helical(Vector k, double helicity, Complex noise[3])
{
    const double right = sqrt(1 + helicity);
    const double left = sqrt(1 - helicity);
    const Real twist = (Real)((right - left) / 2 / sqrt((double)length_squared(k)));
    const Complex curled[3] = {curl(k, noise, X), curl(k, noise, Y), curl(k, noise, Z)};
    for (int axis = X; axis <= Z; axis++)
        noise[axis] = mix((Real)((right + left) / 2), noise[axis], twist, curled[axis]);
}

/* Keeps its part along z × k, which is half of it, or all of it if k is vertical. */
POINTWISE void make_horizontal(Vector k, Complex noise[3])
{
    k.at[Z] = 0;
    noise[Z] = complex_of(0, 0);
    if (length_squared(k) == 0)
        return;
    project(k, noise);
    for (int axis = X; axis <= Y; axis++)
        noise[axis] = scale((Real)sqrt(2.0), noise[axis]);
}
