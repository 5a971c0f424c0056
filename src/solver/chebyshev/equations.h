/* The equations between walls, for one column. Only kernels include this.
 *
 * Each right-hand side is a source, less the x derivative of a flux. With div and curl taken along
 * the walls, the wall-normal velocity u and vorticity obey
 *
 *     d(laplacian u)/dt = -k² source_x - d/dx div(source - d flux/dx) + viscosity × laplacian² u
 *     d(vorticity)/dt   = curl(source - d flux/dx) + viscosity × laplacian vorticity
 *
 * The first is kept integrated twice, and the others once, so that no derivative is left. */
#pragma once

#include "solver/chebyshev/column.h"
#include "solver/chebyshev/stage.h"
#include "spectral/equations/buoyancy.h"
#include "spectral/equations/momentum.h"
#include "spectral/equations/rotation.h"
#include "spectral/equations/scalar.h"

/* One degree of a vector. */
typedef struct {
    Complex at[3];
} Triple;

POINTWISE Wide divergence_along(const WallColumn *column, Triple f)
{
    return wide_times_i(wide_mix(column->ky, widen(f.at[Y]), column->kz, widen(f.at[Z])));
}

POINTWISE Wide curl_along(const WallColumn *column, Triple f)
{
    if (column->is_mean)
        return wide_of(f.at[Y].re, f.at[Z].re);
    return wide_times_i(wide_mix(column->ky, widen(f.at[Z]), -column->kz, widen(f.at[Y])));
}

/* The way back, for a flow without divergence: component Y or Z. */
POINTWISE Wide velocity_along(const WallColumn *column, Wide du_dx, Wide vorticity, int axis)
{
    if (column->is_mean)
        return wide_of(axis == Y ? vorticity.re : vorticity.im, 0);
    const double ky = column->ky * (1 / column->k_squared);
    const double kz = column->kz * (1 / column->k_squared);
    return wide_times_i(axis == Y ? wide_mix(ky, du_dx, kz, vorticity)
                                  : wide_mix(kz, du_dx, -ky, vorticity));
}

/* Degree n of the integrated right-hand sides. `source` has the degrees n - 2 to n + 2. */
POINTWISE Wide normal_velocity_side(const WallColumn *column, const Integrals *row,
                                    const Triple source[5], Triple flux)
{
    Wide sum = divergence_along(column, flux);
    sum = wide_add(sum, -row->once[0], divergence_along(column, source[1]));
    sum = wide_add(sum, -row->once[1], divergence_along(column, source[3]));
    sum = wide_add(sum, -column->k_squared * row->twice[0], widen(source[0].at[X]));
    sum = wide_add(sum, -column->k_squared * row->twice[1], widen(source[2].at[X]));
    return wide_add(sum, -column->k_squared * row->twice[2], widen(source[4].at[X]));
}

POINTWISE Wide scalar_side(const Integrals *row, Wide source_below, Wide source_above, Wide flux)
{
    return wide_add(wide_mix(row->once[0], source_below, row->once[1], source_above), -1, flux);
}

POINTWISE Wide normal_vorticity_side(const WallColumn *column, const Integrals *row,
                                     const Triple source[5], Triple flux)
{
    return scalar_side(row, curl_along(column, source[1]), curl_along(column, source[3]),
                       curl_along(column, flux));
}

POINTWISE Triple velocity_at(const WallStage *stage, const WallColumn *column, int n)
{
    const Triple u = {{coefficient(column, stage->state, X, n),
                       coefficient(column, stage->state, Y, n),
                       coefficient(column, stage->state, Z, stage->components == 3 ? n : -1)}};
    return u;
}

POINTWISE Complex force_at(const WallStage *stage, const WallColumn *column, int field, int n)
{
    Complex sum = complex_of(0, 0);
    for (int i = 0; i < FORCE_COUNT; i++)
        if (stage->forces[i][field])
            sum = add(sum, scale((Real)stage->gains[i],
                                 coefficient(column, stage->forces[i][field], 0, n)));
    return sum;
}

/* uv and uw. */
POINTWISE Triple momentum_flux(const WallStage *stage, const WallColumn *column, int n)
{
    const Triple flux = {{complex_of(0, 0), coefficient(column, stage->terms, 0, n),
                          coefficient(column, stage->terms, 1, stage->components == 3 ? n : -1)}};
    return flux;
}

POINTWISE Triple momentum_source(const WallStage *stage, const WallColumn *column, int n)
{
    const bool is_3d = stage->components == 3;
    const Complex terms[4] = {coefficient(column, stage->terms, 0, n),
                              coefficient(column, stage->terms, 1, n),
                              coefficient(column, stage->terms, 2, is_3d ? n : -1),
                              coefficient(column, stage->terms, 3, is_3d ? n : -1)};
    Triple f;
    if (is_3d)
        momentum_advection(along_walls(column), terms, f.at);
    else
        momentum_advection_2d(along_walls(column), terms, f.at);
    if (column->is_mean && n == 0)
        f.at[Y].re += (Real)stage->walls.pressure_gradient;
    if (stage->has_buoyancy)
        f.at[X] =
            add(f.at[X], buoyancy_force(coefficient(column, stage->state, stage->components, n)));
    const Vector rotation = vector_of(stage->rotation);
    const bool rotates = is_3d && length_squared(rotation) > 0;
    UNROLLED
    for (int axis = X; axis <= Z; axis++) {
        if (rotates) {
            const Triple u = velocity_at(stage, column, n);
            f.at[axis] = add(f.at[axis], coriolis_force(rotation, u.at, axis));
        }
        if (stage->is_forced && axis < stage->components)
            f.at[axis] = add(f.at[axis], force_at(stage, column, axis, n));
    }
    return f;
}

/* Of a scalar's two terms. The first is its flux. */
POINTWISE int scalar_term(const WallStage *stage, int scalar)
{
    return 2 * (stage->components - 1 + scalar);
}

POINTWISE Wide scalar_source(const WallStage *stage, const WallColumn *column, int scalar, int n)
{
    const Complex terms[2] = {complex_of(0, 0),
                              coefficient(column, stage->terms, scalar_term(stage, scalar) + 1, n)};
    const Complex advection = stage->components == 3
                                  ? scalar_advection(along_walls(column), terms)
                                  : scalar_advection_2d(along_walls(column), terms);
    return widen(add(advection, force_at(stage, column, stage->components + scalar, n)));
}
