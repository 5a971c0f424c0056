/* Vector algebra on one Fourier mode. */
#pragma once

#include "platform/base/real.h"
#include "spectral/modes/modes.h"

typedef struct {
    Real at[3];
} Vector;

POINTWISE Vector vector_of(const double components[3])
{
    const Vector vector = {{(Real)components[X], (Real)components[Y], (Real)components[Z]}};
    return vector;
}

POINTWISE Vector wavevector(const Modes *modes, Index at)
{
    const double k[3] = {wavenumber(modes, at, X), wavenumber(modes, at, Y),
                         wavenumber(modes, at, Z)};
    return vector_of(k);
}

POINTWISE Real length_squared(Vector a)
{
    return a.at[X] * a.at[X] + a.at[Y] * a.at[Y] + a.at[Z] * a.at[Z];
}

POINTWISE Complex dot(Vector a, const Complex u[3])
{
    return add_scaled(mix(a.at[X], u[X], a.at[Y], u[Y]), a.at[Z], u[Z]);
}

/* Re(a.conj(b)) */
POINTWISE double vector_inner(const Complex a[3], const Complex b[3])
{
    return inner(a[X], b[X]) + inner(a[Y], b[Y]) + inner(a[Z], b[Z]);
}

/* One component of a × u. */
POINTWISE Complex cross(Vector a, const Complex u[3], int axis)
{
    const int next = (axis + 1) % 3;
    const int last = (axis + 2) % 3;
    return mix(a.at[next], u[last], -a.at[last], u[next]);
}

POINTWISE Complex curl(Vector k, const Complex u[3], int axis)
{
    return times_i(cross(k, u, axis));
}

/* Removes the part of u that is a gradient. The mean, at k = 0, stays. */
POINTWISE void project(Vector k, Complex u[3])
{
    const Real k2 = length_squared(k);
    const Complex along = scale(k2 > 0 ? 1 / k2 : 0, dot(k, u));
    for (int axis = X; axis <= Z; axis++)
        u[axis] = add_scaled(u[axis], -k.at[axis], along);
}

/* Reads `count` consecutive fields at one offset. */
POINTWISE void load_at(const Modes *modes, const void *fields, int64_t offset, int count,
                       Complex *values)
{
    for (int field = 0; field < count; field++)
        values[field] = ((const Complex *)fields)[field * modes_per_field(modes) + offset];
}

POINTWISE void store_at(const Modes *modes, void *fields, int64_t offset, int count,
                        const Complex *values)
{
    for (int field = 0; field < count; field++)
        ((Complex *)fields)[field * modes_per_field(modes) + offset] = values[field];
}

POINTWISE void load_mode(const Modes *modes, const void *fields, Index at, int count,
                         Complex *values)
{
    load_at(modes, fields, mode_offset(modes, at), count, values);
}

/* Leaves the padding alone. */
POINTWISE void store_mode(const Modes *modes, void *fields, Index at, int count,
                          const Complex *values)
{
    if (is_mode(modes, at))
        store_at(modes, fields, retained_offset(modes, at), count, values);
}

/* The same for a vector. In two dimensions it is two fields, and its third component is zero. */
POINTWISE void load_vector(const Modes *modes, const void *fields, Index at, Complex vector[3])
{
    vector[Z] = complex_of(0, 0);
    if (modes->grid.is_2d)
        load_mode(modes, fields, at, 2, vector);
    else
        load_mode(modes, fields, at, 3, vector);
}

POINTWISE void store_vector(const Modes *modes, void *fields, Index at, const Complex vector[3])
{
    if (modes->grid.is_2d)
        store_mode(modes, fields, at, 2, vector);
    else
        store_mode(modes, fields, at, 3, vector);
}
