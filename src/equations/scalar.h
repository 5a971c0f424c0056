/* A scalar c on a mean gradient G:  dc/dt = -div(u c) - G.u + diffusivity × laplacian c */
#pragma once

#include "equations/vectors.h"

/* The products are uc, vc and wc. */
enum { SCALAR_FIELDS = 1, SCALAR_PRODUCTS = 3, SCALAR_PLAIN = 1 };

FORMULA Real scalar_product(int product, const Real u[3], Real c)
{
    return u[product] * c;
}

/* The fluxes are uc, and ky vc + kz wc. */
FORMULA Complex scalar_advection(Vector k, const Complex flux[2])
{
    return times_minus_i(add(scale(k.at[X], flux[0]), flux[1]));
}

FORMULA Complex gradient_source(Vector gradient, const Complex u[3])
{
    return scale(-1, dot(gradient, u));
}
