/* A frame that rotates at Ω:  du/dt gains -2 Ω × u */
#pragma once

#include "spectral/modes/vectors.h"

POINTWISE Complex coriolis_force(Vector rotation, const Complex u[3], int axis)
{
    return scale(-2, cross(rotation, u, axis));
}
