/* The periodic box, its points, and the precision of the values on them. */
#pragma once

#include "platform/base/common.h"

enum { X, Y, Z };

enum { MAX_SIDE = 32768 };

typedef enum { TWO_THIRDS, PHASE_SHIFT, ONE_HALF } Dealias;

typedef struct {
    int n[3];
    double length[3];
    bool is_2d;     /* then n[Z] is 1, and length[Z] means nothing */
    bool has_walls; /* across x. Then place j of the modes along x is Chebyshev's T_j(2x/Lx - 1) */
    Dealias dealias;
} Grid;

typedef enum { DOUBLE, SINGLE } Precision;

/* A place in a three-dimensional array, or its extent. k runs fastest. */
typedef struct {
    int64_t i, j, k;
} Index;

POINTWISE int64_t grid_points(const Grid *grid)
{
    return (int64_t)grid->n[X] * grid->n[Y] * grid->n[Z];
}

/* The axis whose points lie side by side. */
POINTWISE int last_axis(const Grid *grid)
{
    return grid->is_2d ? Y : Z;
}

/* A product has no aliases in its mean over this many grids, shifted evenly across a cell. */
POINTWISE int alias_free_grids(const Grid *grid)
{
    return grid->dealias == PHASE_SHIFT ? 2 : 1;
}

POINTWISE size_t real_bytes(Precision precision)
{
    return precision == DOUBLE ? sizeof(double) : sizeof(float);
}

POINTWISE size_t complex_bytes(Precision precision)
{
    return 2 * real_bytes(precision);
}

/* The gap between 1 and the next number. */
POINTWISE double precision_epsilon(Precision precision)
{
    return precision == DOUBLE ? 0x1p-52 : 0x1p-23;
}
