/* Spherical shells of modes. With a width of 2π / the longest side, shell s holds the modes with
 *     s - 1/2 <= |k| / width < s + 1/2,    from s = 0. */
#pragma once

#include "spectral/modes/modes.h"

#include <math.h>

POINTWISE double shell_width(const Modes *modes)
{
    return fmin(modes->unit[X], fmin(modes->unit[Y], modes->unit[last_axis(&modes->grid)]));
}

/* A box with sides in a simple ratio has modes exactly on an edge. This share of |k| keeps them on
 * the same side of it, however a device rounds. */
#define EDGE_SLACK 1e-12

/* |k|² of the mode with these numbers, in double whatever the flow's precision. */
POINTWISE double numbers_k_squared(const Modes *modes, int mx, int my, int mz)
{
    const double k[3] = {modes->unit[X] * mx, modes->unit[Y] * my, modes->unit[Z] * mz};
    return k[X] * k[X] + k[Y] * k[Y] + k[Z] * k[Z];
}

POINTWISE double mode_k_squared(const Modes *modes, Index at)
{
    return numbers_k_squared(modes, mode_number(modes, at, X), mode_number(modes, at, Y),
                             mode_number(modes, at, Z));
}

/* The shell that holds a wavenumber. */
POINTWISE int shell_at(const Modes *modes, double k)
{
    return (int)(k * (1 + EDGE_SLACK) / shell_width(modes) + 0.5);
}

POINTWISE int shell_of(const Modes *modes, Index at)
{
    return shell_at(modes, sqrt(mode_k_squared(modes, at)));
}

/* No retained mode has a larger |k|². */
POINTWISE double corner_k_squared(const Modes *modes)
{
    const int *cut = modes->cut;
    double sphere = 0;
    for (int axis = X; axis <= Z; axis++)
        sphere =
            fmax(sphere,
                 cut[axis] > 0 ? modes->unit[axis] * modes->unit[axis] / modes->sphere[axis] : 0);
    const double box = numbers_k_squared(modes, cut[X], cut[Y], cut[Z]);
    return modes->grid.dealias == PHASE_SHIFT ? fmin(box, sphere) : box;
}

POINTWISE int shell_count(const Modes *modes)
{
    return shell_at(modes, sqrt(corner_k_squared(modes))) + 1;
}

/* kmax: the smallest of the cut-offs. A flat axis, which retains only its mean, has none. */
POINTWISE double largest_wavenumber(const Modes *modes)
{
    double kmax = 0;
    for (int axis = X; axis <= Z; axis++) {
        const double cutoff = modes->unit[axis] * modes->cut[axis];
        if (cutoff > 0 && (kmax == 0 || cutoff < kmax))
            kmax = cutoff;
    }
    return kmax;
}
