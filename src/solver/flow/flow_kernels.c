#include "solver/flow/flow_kernels.h"

#include "platform/base/loop.h"
#include "solver/flow/noise.h"
#include "solver/flow/shell_modes.h"

/* Where the last axis's number is 0, k and -k are both stored, and rounding parts them. A force
 * would amplify that. */
POINTWISE void make_hermitian_at(const ModeFields *flow, Index at)
{
    const Modes *modes = &flow->modes;
    const bool has_walls = modes->grid.has_walls; /* then a degree is its own opposite */
    const int mx = mode_number(modes, at, X);
    const int my = mode_number(modes, at, Y);
    if (!is_mode(modes, at) || mode_multiplicity(modes, at) > 1 || my < 0 ||
        (my == 0 && mx < 0 && !has_walls))
        return;
    const Index opposite = place_of_mode(modes, has_walls ? mx : -mx, -my, 0);
    for (int field = 0; field < flow->count; field++) {
        Complex *values = (Complex *)flow->fields + field * modes_per_field(modes);
        Complex *here = values + mode_offset(modes, at);
        Complex *there = values + mode_offset(modes, opposite);
        const Complex mean = scale((Real)0.5, add(*here, conjugate(*there)));
        *there = conjugate(mean);
        *here = mean;
    }
}

POINTWISE void project_at(const ModeFields *flow, Index at)
{
    Complex u[3];
    load_vector(&flow->modes, flow->fields, at, u);
    project(wavevector(&flow->modes, at), u);
    store_vector(&flow->modes, flow->fields, at, u);
}

POINTWISE void add_mode_square(const ModeFields *flow, Index at, double *total)
{
    *total += mode_multiplicity(&flow->modes, at) *
              fields_inner(&flow->modes, flow->fields, flow->fields, flow->count, at);
}

POINTWISE double taylor_green(int component, const double x[3])
{
    if (component == X)
        return sin(x[X]) * cos(x[Y]) * cos(x[Z]);
    return component == Y ? -cos(x[X]) * sin(x[Y]) * cos(x[Z]) : 0;
}

POINTWISE double abc(int component, const double x[3])
{
    return component <= Z ? sin(x[(component + 2) % 3]) + cos(x[(component + 1) % 3]) : 0;
}

POINTWISE double orszag_tang(int component, const double x[3])
{
    const double values[6] = {-2 * sin(x[Y]),
                              2 * sin(x[X]),
                              0,
                              0.8 * (-2 * sin(2 * x[Y]) + sin(x[Z])),
                              0.8 * (2 * sin(x[X]) + sin(x[Z])),
                              0.8 * (sin(x[X]) + sin(x[Y]))};
    return values[component];
}

POINTWISE double orszag_tang_2d(int component, const double x[3])
{
    return component % 3 == X ? -sin(x[Y]) : sin((component == Y ? 1 : 2) * x[X]);
}

POINTWISE double named_value(const PlaneField *field, const double x[3])
{
    if (field->start == TAYLOR_GREEN)
        return taylor_green(field->component, x);
    if (field->start == ABC)
        return abc(field->component, x);
    return field->grid.is_2d ? orszag_tang_2d(field->component, x)
                             : orszag_tang(field->component, x);
}

POINTWISE Real *point_of(const PlaneField *field, Index at)
{
    return (Real *)field->values + (at.i * field->grid.n[Y] + at.j) * field->grid.n[Z] + at.k;
}

POINTWISE void fill_named_at(const PlaneField *field, Index at)
{
    const int *n = field->grid.n;
    const double x[3] = {2 * PI * (double)(field->first_plane + at.i) / n[X],
                         2 * PI * (double)at.j / n[Y], 2 * PI * (double)at.k / n[Z]};
    *point_of(field, at) = (Real)named_value(field, x);
}

POINTWISE void add_point_square(const PlaneField *field, Index at, double *total)
{
    const double value = *point_of(field, at);
    *total += value * value;
}

POINTWISE void scale_vector(double factor, Complex v[3])
{
    for (int axis = X; axis <= Z; axis++)
        v[axis] = scale((Real)factor, v[axis]);
}

POINTWISE void fill_unit_noise_at(const RandomField *field, Index at)
{
    Complex v[3];
    solenoidal_noise(field->key, &field->modes, at, v);
    const bool is_mean = mode_k_squared(&field->modes, at) == 0;
    scale_vector(is_mean ? 0 : 1 / sqrt(vector_inner(v, v)), v);
    store_vector(&field->modes, field->values, at, v);
}

POINTWISE void scale_shells_at(const RandomField *field, Index at)
{
    if (!is_mode(&field->modes, at))
        return;
    Complex v[3];
    load_vector(&field->modes, field->values, at, v);
    scale_vector(field->amplitudes[shell_of(&field->modes, at)], v);
    if (field->sum) {
        Complex before[3];
        load_vector(&field->modes, field->sum, at, before);
        for (int axis = X; axis <= Z; axis++)
            v[axis] = add(before[axis], v[axis]);
    }
    store_vector(&field->modes, field->sum ? field->sum : field->values, at, v);
}

LOOP(make_modes_hermitian, ModeFields, make_hermitian_at)
LOOP(project_modes, ModeFields, project_at)
REDUCTION(sum_mode_squares, ModeFields, add_mode_square, 1, 0)
LOOP(fill_named_points, PlaneField, fill_named_at)
REDUCTION(sum_point_squares, PlaneField, add_point_square, 1, 0)
LOOP(fill_unit_noise, RandomField, fill_unit_noise_at)
LOOP(scale_shells, RandomField, scale_shells_at)
