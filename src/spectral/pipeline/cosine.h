/* A cosine transform of n complex values as one Fourier transform of length n (Makhoul, 1980).
 * Only kernels include this. */
#pragma once

#include "platform/base/real.h"

/* The plane at a place of the Fourier transform: every other one from the far wall, and then the
 * rest on the way back. */
POINTWISE int plane_at(int place, int n)
{
    return 2 * place < n ? n - 1 - 2 * place : 2 * place - n;
}

/* Place m of the inverse transform's input, from the coefficients of degrees m and n - m. */
POINTWISE Complex cosine_spectrum(int m, Complex phase, Complex own, Complex mirrored)
{
    return m == 0 ? own : scale((Real)0.5, multiply(phase, add(own, times_minus_i(mirrored))));
}

/* n times the coefficient of degree m, from places m and n - m of the forward transform. */
POINTWISE Complex cosine_coefficient(int m, Complex phase, Complex own, Complex mirrored)
{
    return m == 0 ? own : add(multiply(conjugate(phase), own), multiply(phase, mirrored));
}
