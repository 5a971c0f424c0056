/* du/dt = u × curl u - grad p + viscosity × laplacian u. This shares no product and no update with
 * src/spectral/equations, so that each checks the other. */
#include "tools/bench/textbook_kernels.h"

#include "platform/base/loop.h"
#include "spectral/modes/vectors.h"

POINTWISE int64_t row_start(const Grid *grid, Index at)
{
    return (at.i * grid->n[Y] + at.j) * (grid->n[Z] / 2 + 1);
}

POINTWISE void take_curl_at(const TextbookFields *fields, Index at)
{
    const Modes *modes = &fields->velocity.modes;
    const int64_t stride = fields->velocity.field_stride;
    const int64_t offset = row_start(&modes->grid, at) + at.k;
    const double k[3] = {modes->unit[X] * number_at((int)at.i, modes->grid.n[X]),
                         modes->unit[Y] * number_at((int)at.j, modes->grid.n[Y]),
                         modes->unit[Z] * (double)at.k};
    Complex u[3];
    for (int axis = X; axis <= Z; axis++)
        u[axis] = ((const Complex *)fields->velocity.state)[axis * stride + offset];
    Complex *work = (Complex *)fields->work + offset;
    for (int axis = X; axis <= Z; axis++) {
        work[axis * stride] = u[axis];
        work[(3 + axis) * stride] = curl(vector_of(k), u, axis);
    }
}

POINTWISE void multiply_at(const TextbookFields *fields, Index at)
{
    const int64_t stride = 2 * fields->velocity.field_stride;
    Real *point = (Real *)fields->work + 2 * row_start(&fields->velocity.modes.grid, at) + at.k;
    const Real u[3] = {point[0], point[stride], point[2 * stride]};
    const Real w[3] = {point[3 * stride], point[4 * stride], point[5 * stride]};
    point[0] = u[Y] * w[Z] - u[Z] * w[Y];
    point[stride] = u[Z] * w[X] - u[X] * w[Z];
    point[2 * stride] = u[X] * w[Y] - u[Y] * w[X];
}

/* The other modes stay zero, which is the dealiasing. */
POINTWISE void update_at(const TextbookFields *fields, Index at)
{
    const Spectra *velocity = &fields->velocity;
    const Stage *stage = &fields->stage;
    const int64_t offset = spectra_offset(velocity, at);
    const Vector k = wavevector(&velocity->modes, at);
    const Real unscale = (Real)(1 / (double)grid_points(&velocity->modes.grid));
    const Real decay = (Real)exp(-fields->viscosity * length_squared(k) * stage->duration);

    Complex force[3];
    for (int axis = X; axis <= Z; axis++)
        force[axis] = ((const Complex *)fields->work)[axis * velocity->field_stride + offset];
    project(k, force);
    for (int axis = X; axis <= Z; axis++) {
        Complex *state = (Complex *)velocity->state + axis * velocity->field_stride + offset;
        Complex *rate = (Complex *)velocity->rate + axis * velocity->field_stride + offset;
        const Complex slope = add(*rate, scale(unscale, force[axis]));
        *state = scale(decay, add(*state, scale((Real)stage->weight, slope)));
        *rate = scale(decay * (Real)stage->carry, slope);
    }
}

LOOP(take_curl, TextbookFields, take_curl_at)
LOOP(multiply_points, TextbookFields, multiply_at)
LOOP(update_modes, TextbookFields, update_at)
