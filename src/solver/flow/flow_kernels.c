#define IN_EVERY_STEP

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

POINTWISE void add_point_square(const PlaneField *field, Index at, double *total)
{
    const int *n = field->grid.n;
    const double value = ((const Real *)field->values)[(at.i * n[Y] + at.j) * n[Z] + at.k];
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
REDUCTION(sum_point_squares, PlaneField, add_point_square, 1, 0)
LOOP(fill_unit_noise, RandomField, fill_unit_noise_at)
LOOP(scale_shells, RandomField, scale_shells_at)
