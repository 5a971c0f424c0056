/* Where a grid's points lie: evenly, or between walls at Chebyshev's Gauss points. */
#pragma once

#include "platform/base/grid.h"

#include <math.h>

POINTWISE double point_position(const Grid *grid, int axis, int64_t i)
{
    if (axis != X || !grid->has_walls)
        return grid->length[axis] * (double)i / grid->n[axis];
    const double sine = sin(PI * ((double)i + 0.5) / (2 * grid->n[X]));
    return grid->length[X] * sine * sine;
}

/* What a formula sees, on a grid that is moved by some cells. Dividing first puts the middle point
 * at exactly half the side, so that `y < pi` is clear-cut. */
POINTWISE double coordinate_of(const Grid *grid, int axis, int i, double shift)
{
    if (axis == X && grid->has_walls)
        return point_position(grid, axis, i);
    return grid->length[axis] * ((i + shift) / grid->n[axis]);
}

/* Between walls, the distance from point to point at this one. */
POINTWISE double spacing_across(const Grid *grid, int i)
{
    return grid->length[X] / 2 * sin(PI * (i + 0.5) / grid->n[X]) * PI / grid->n[X];
}

/* A plane's share of a mean along x: between walls, by Fejér's first rule. */
static inline double plane_weight(const Grid *grid, int plane)
{
    const int nx = grid->n[X];
    double sum = 1;
    for (int n = 2; n < nx && grid->has_walls; n += 2)
        sum += 2 / (1 - (double)n * n) * cos(n * (PI * (plane + 0.5) / nx));
    return sum / nx;
}
