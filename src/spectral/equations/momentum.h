/* The velocity:  du/dt = -div(u u) - grad p + viscosity × laplacian u
 *
 * Five products suffice (Basdevant, 1983). Taking uu off the diagonal of the tensor u u changes
 * its divergence by a gradient, which the projection removes along with the pressure. */
#pragma once

#include "spectral/modes/vectors.h"

enum { UV, UW, VV_MINUS_UU, VW, WW_MINUS_UU, MOMENTUM_PRODUCTS };

POINTWISE Real momentum_product(int product, const Real u[3])
{
    switch (product) {
    case UV:
        return u[X] * u[Y];
    case UW:
        return u[X] * u[Z];
    case VV_MINUS_UU:
        return (u[Y] - u[X]) * (u[Y] + u[X]);
    case VW:
        return u[Y] * u[Z];
    default:
        return (u[Z] - u[X]) * (u[Z] + u[X]);
    }
}

/* The terms are uv, uw, ky (vv - uu) + kz vw, and ky vw + kz (ww - uu). */
POINTWISE void momentum_advection(Vector k, const Complex terms[4], Complex rate[3])
{
    rate[X] = times_minus_i(mix(k.at[Y], terms[0], k.at[Z], terms[1]));
    rate[Y] = times_minus_i(add(scale(k.at[X], terms[0]), terms[2]));
    rate[Z] = times_minus_i(add(scale(k.at[X], terms[1]), terms[3]));
}

/* In two dimensions the products, which are also the terms, are uv and vv - uu. */
POINTWISE int momentum_product_2d(int product)
{
    return product == 0 ? UV : VV_MINUS_UU;
}

POINTWISE void momentum_advection_2d(Vector k, const Complex terms[2], Complex rate[3])
{
    const Complex all[4] = {terms[0], {0, 0}, scale(k.at[Y], terms[1]), {0, 0}};
    momentum_advection(k, all, rate);
}
