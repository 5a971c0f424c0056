/* A scalar c on a mean gradient G:  dc/dt = -div(u c) - G.u + diffusivity × laplacian c */
#pragma once

#include "spectral/modes/vectors.h"

/* The products are uc, vc and wc. */
POINTWISE Real scalar_product(int product, const Real u[3], Real c)
{
    return u[product] * c;
}

/* The terms are uc, and ky vc + kz wc. */
POINTWISE Complex scalar_advection(Vector k, const Complex terms[2])
{
    return times_minus_i(add(scale(k.at[X], terms[0]), terms[1]));
}

/* In two dimensions they are uc and vc. */
POINTWISE Complex scalar_advection_2d(Vector k, const Complex terms[2])
{
    const Complex all[2] = {terms[0], scale(k.at[Y], terms[1])};
    return scalar_advection(k, all);
}

POINTWISE Complex gradient_source(Vector gradient, const Complex u[3])
{
    return scale(-1, dot(gradient, u));
}
