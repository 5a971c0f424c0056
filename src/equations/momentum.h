/* The velocity:  du/dt = -div(u u) - grad p + viscosity × laplacian u
 *
 * Five products suffice (Basdevant, 1983). Taking uu off the diagonal of the tensor u u changes
 * its divergence by a gradient, which the projection removes along with the pressure. */
#pragma once

#include "equations/vectors.h"

enum { UV, UW, VV_MINUS_UU, VW, WW_MINUS_UU, MOMENTUM_PRODUCTS };
enum { MOMENTUM_FIELDS = 3, MOMENTUM_PLAIN = 2 };

FORMULA Real momentum_product(int product, const Real u[3])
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

/* The fluxes are uv, uw, ky (vv - uu) + kz vw, and ky vw + kz (ww - uu). */
FORMULA void momentum_advection(Vector k, const Complex flux[4], Complex rate[3])
{
    rate[X] = times_minus_i(mix(k.at[Y], flux[0], k.at[Z], flux[1]));
    rate[Y] = times_minus_i(add(scale(k.at[X], flux[0]), flux[2]));
    rate[Z] = times_minus_i(add(scale(k.at[X], flux[1]), flux[3]));
}
