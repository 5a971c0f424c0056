/* What a stage makes of one mode on its way to physical space. */
#pragma once

#include "equations/system.h"
#include "equations/vectors.h"

FORMULA Complex field_mode(const Modes *modes, const void *fields, int field, Index at)
{
    return ((const Complex *)fields)[field * modes_per_field(modes) + mode_offset(modes, at)];
}

FORMULA Complex derivative_mode(const Modes *modes, const void *fields, int field, int axis,
                                Index at)
{
    return times_i(scale((Real)wavenumber(modes, at, axis), field_mode(modes, fields, field, at)));
}

FORMULA Complex input_mode(const Modes *modes, const void *fields, StageInput input, Index at)
{
    const int a = input.axes[0];
    const int b = input.axes[1];
    if (input.kind == FIELD_INPUT)
        return field_mode(modes, fields, input.field, at);
    if (input.kind == DERIVATIVE_INPUT)
        return derivative_mode(modes, fields, input.field, a, at);
    return scale((Real)0.5, add(derivative_mode(modes, fields, input.field + a, b, at),
                                derivative_mode(modes, fields, input.field + b, a, at)));
}
