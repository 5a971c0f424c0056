/* A stage's grid may be shifted by δ. Its inputs then gain a factor exp(i k.δ), and its terms the
 * conjugate. An alias is left with a factor of its own, which is -1 for half a cell. */
#pragma once

#include "spectral/modes/vectors.h"

/* The factors are kept by axis, in a table of [axis][m + longest_cut]. */
POINTWISE int phase_place(const Modes *modes, int axis, int number)
{
    return axis * (2 * longest_cut(modes) + 1) + longest_cut(modes) + number;
}

POINTWISE Complex axis_phase(const Modes *modes, int axis, int number, double cells)
{
    const double angle = 2 * PI * number * cells / modes->grid.n[axis];
    return complex_of((Real)cos(angle), (Real)sin(angle));
}

POINTWISE Complex mode_phase(const Modes *modes, const void *phases, Index at)
{
    Complex along[3];
    for (int axis = X; axis <= Z; axis++)
        along[axis] =
            ((const Complex *)phases)[phase_place(modes, axis, mode_number(modes, at, axis))];
    return multiply(along[X], multiply(along[Y], along[Z]));
}

/* Both take NULL for no shift. */
POINTWISE Complex shifted(const Modes *modes, const void *phases, Index at, Complex value)
{
    return MAY_BE_SPHERE && phases ? multiply(value, mode_phase(modes, phases, at)) : value;
}

POINTWISE Complex shifted_back(const Modes *modes, const void *phases, Index at, Complex value)
{
    return conjugate(shifted(modes, phases, at, conjugate(value)));
}
