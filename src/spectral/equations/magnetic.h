/* A magnetic field B, in Alfvén speed and with its mean:
 *     dB/dt = curl(u × B) + diffusivity × laplacian B,    and du/dt gains div(B B) */
#pragma once

#include "spectral/equations/momentum.h"

/* The products, which are also the terms, are the components of u × B. */
POINTWISE Real induction_product(int axis, const Real u[3], const Real b[3])
{
    const int next = (axis + 1) % 3;
    const int last = (axis + 2) % 3;
    return u[next] * b[last] - u[last] * b[next];
}

POINTWISE void induction_advection(Vector k, const Complex terms[3], Complex rate[3])
{
    for (int axis = X; axis <= Z; axis++)
        rate[axis] = curl(k, terms, axis);
}

/* In two dimensions there is only the one along z. */
POINTWISE void induction_advection_2d(Vector k, const Complex terms[1], Complex rate[3])
{
    const Complex all[3] = {{0, 0}, {0, 0}, terms[0]};
    induction_advection(k, all, rate);
}

/* The Maxwell stress joins the momentum's products. */
POINTWISE Real magnetic_momentum_product(int product, const Real u[3], const Real b[3])
{
    return momentum_product(product, u) - momentum_product(product, b);
}
