/* Buoyancy θ in a stable stratification of frequency N, with w the upward velocity:
 *     dθ/dt = -div(u θ) - N² w + diffusivity × laplacian θ,    and dw/dt gains θ
 * So it is a scalar on a mean gradient of N², which also lifts the fluid. */
#pragma once

#include "spectral/modes/vectors.h"

/* z, or y in two dimensions. */
POINTWISE int upward_axis(const Grid *grid)
{
    return last_axis(grid);
}

POINTWISE double buoyancy_gradient(double frequency)
{
    return frequency * frequency;
}

POINTWISE Complex buoyancy_force(Complex buoyancy)
{
    return buoyancy;
}
