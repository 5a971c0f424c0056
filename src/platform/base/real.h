/* Numbers in the precision that this file is being compiled for. Only kernels include it. */
#pragma once

#include "platform/base/common.h"

#include <math.h>

#ifdef WHORL_SINGLE
typedef float Real;
#define real_abs fabsf
#define real_expm1 expm1f
#define real_sqrt sqrtf
#else
typedef double Real;
#define real_abs fabs
#define real_expm1 expm1
#define real_sqrt sqrt
#endif

/* Aligned as a pair, so that a GPU loads it at once. */
typedef struct __attribute__((aligned(2 * sizeof(Real)))) {
    Real re, im;
} Complex;

/* a b + c. The GPU's compilers are told to fuse nothing by themselves: what they chose would depend
 * on the code around it, and a run would have other bits in a batch than alone. */
POINTWISE Real multiply_add(Real a, Real b, Real c)
{
#ifdef __CUDA_ARCH__
    return fma(a, b, c);
#else
    return a * b + c;
#endif
}

POINTWISE Complex complex_of(Real re, Real im)
{
    const Complex z = {re, im};
    return z;
}

POINTWISE Complex add(Complex a, Complex b)
{
    return complex_of(a.re + b.re, a.im + b.im);
}

POINTWISE Complex subtract(Complex a, Complex b)
{
    return complex_of(a.re - b.re, a.im - b.im);
}

POINTWISE Complex multiply(Complex a, Complex b)
{
    return complex_of(multiply_add(a.re, b.re, -(a.im * b.im)),
                      multiply_add(a.re, b.im, a.im * b.re));
}

POINTWISE Complex scale(Real factor, Complex z)
{
    return complex_of(factor * z.re, factor * z.im);
}

/* x + b y */
POINTWISE Complex add_scaled(Complex x, Real b, Complex y)
{
    return complex_of(multiply_add(b, y.re, x.re), multiply_add(b, y.im, x.im));
}

/* a x + b y */
POINTWISE Complex mix(Real a, Complex x, Real b, Complex y)
{
    return add_scaled(scale(a, x), b, y);
}

POINTWISE Complex conjugate(Complex z)
{
    return complex_of(z.re, -z.im);
}

POINTWISE Complex times_i(Complex z)
{
    return complex_of(-z.im, z.re);
}

POINTWISE Complex times_minus_i(Complex z)
{
    return complex_of(z.im, -z.re);
}

/* Re(a conj(b)), in double because it goes into sums. */
POINTWISE double inner(Complex a, Complex b)
{
    return (double)a.re * b.re + (double)a.im * b.im;
}
