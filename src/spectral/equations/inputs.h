/* What a stage makes of one mode on its way to physical space. */
#pragma once

#include "spectral/equations/system.h"
#include "spectral/modes/shift.h"

POINTWISE Complex derivative(Vector k, int axis, Complex value)
{
    return times_i(scale(axis == X ? k.at[X] : axis == Y ? k.at[Y] : k.at[Z], value));
}

/* `first` is the mode in the first field. */
POINTWISE Complex input_mode(const Modes *modes, const Complex *first, StageInput input, Index at)
{
    const int64_t stride = modes_per_field(modes);
    const Complex *field = first + input.field * stride;
    if (input.kind == FIELD_INPUT)
        return *field;
    const Vector k = wavevector(modes, at);
    const int a = input.axes[0];
    const int b = input.axes[1];
    if (input.kind == DERIVATIVE_INPUT)
        return derivative(k, a, *field);
    return scale((Real)0.5,
                 add(derivative(k, b, field[a * stride]), derivative(k, a, field[b * stride])));
}
