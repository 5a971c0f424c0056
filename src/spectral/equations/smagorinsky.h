/* Smagorinsky's model of the eddies that the grid does not resolve. With S the rate of strain and
 * l the mixing length, the eddy viscosity is l² √(2 S:S), and
 *     du/dt gains div(2 × eddy viscosity × S),    dc/dt gains div(eddy diffusivity × grad c) */
#pragma once

#include "spectral/equations/momentum.h"

/* S has no trace, so five components give it all. */
enum { S_XY, S_XZ, S_YY, S_YZ, S_ZZ, STRAIN_COMPONENTS };

POINTWISE Real strain_xx(const Real *strain)
{
    return -(strain[S_YY] + strain[S_ZZ]);
}

/* 2 S:S */
POINTWISE Real strain_rate_squared(const Real *s)
{
    return 2 * (strain_xx(s) * strain_xx(s) + s[S_YY] * s[S_YY] + s[S_ZZ] * s[S_ZZ]) +
           4 * (s[S_XY] * s[S_XY] + s[S_XZ] * s[S_XZ] + s[S_YZ] * s[S_YZ]);
}

/* With l² over the turbulent Prandtl number, it is the eddy diffusivity. */
POINTWISE Real eddy_viscosity(Real length_squared, const Real *strain)
{
    return length_squared * real_sqrt(strain_rate_squared(strain));
}

/* What joins one of the momentum's products. Like them, it has its xx taken off the diagonal. */
POINTWISE Real subgrid_stress(int product, Real viscosity, const Real *strain)
{
    const bool is_diagonal = product == VV_MINUS_UU || product == WW_MINUS_UU;
    return -2 * viscosity * (is_diagonal ? strain[product] - strain_xx(strain) : strain[product]);
}

POINTWISE Real subgrid_dissipation(Real viscosity, const Real *strain)
{
    return viscosity * strain_rate_squared(strain);
}

POINTWISE Real subgrid_scalar_flux(int axis, Real diffusivity, const Real gradient[3])
{
    return -diffusivity * gradient[axis];
}

/* Of the variance. */
POINTWISE Real subgrid_scalar_dissipation(Real diffusivity, const Real g[3])
{
    return 2 * diffusivity * (g[X] * g[X] + g[Y] * g[Y] + g[Z] * g[Z]);
}
