/* Complex numbers in double, whatever the flow's precision: the banded systems need them. Only
 * kernels include this. */
#pragma once

#include "platform/base/real.h"

typedef struct __attribute__((aligned(16))) {
    double re, im;
} Wide;

POINTWISE Wide wide_of(double re, double im)
{
    const Wide z = {re, im};
    return z;
}

POINTWISE Wide widen(Complex z)
{
    return wide_of(z.re, z.im);
}

POINTWISE Complex narrow(Wide z)
{
    return complex_of((Real)z.re, (Real)z.im);
}

POINTWISE Wide wide_scale(double a, Wide x)
{
    return wide_of(a * x.re, a * x.im);
}

/* x + b y */
POINTWISE Wide wide_add(Wide x, double b, Wide y)
{
    return wide_of(x.re + b * y.re, x.im + b * y.im);
}

/* a x + b y */
POINTWISE Wide wide_mix(double a, Wide x, double b, Wide y)
{
    return wide_add(wide_scale(a, x), b, y);
}

POINTWISE Wide wide_times_i(Wide z)
{
    return wide_of(-z.im, z.re);
}
