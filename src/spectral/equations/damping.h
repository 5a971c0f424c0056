/* The terms that damp each mode at a rate of its own. A stage integrates them exactly. */
#pragma once

#include "spectral/equations/system.h"

#include <math.h>

POINTWISE double times_power(double factor, double base, int exponent)
{
    for (int i = 0; i < exponent; i++)
        factor *= base;
    return factor;
}

POINTWISE double hyperviscous_rate(const Equation *equation, double k_squared)
{
    const Hyperviscosity *hyper = &equation->hyperviscosity;
    return times_power(hyper->coefficient, k_squared, hyper->order);
}

POINTWISE double hypoviscous_rate(const Equation *equation, double k_squared)
{
    const Hypoviscosity *hypo = &equation->hypoviscosity;
    if (hypo->coefficient == 0 || k_squared == 0)
        return 0;
    return times_power(hypo->coefficient, 1 / k_squared, hypo->order);
}

/* All that does not change with time. */
POINTWISE double damping_rate(const Equation *equation, double k_squared)
{
    return equation->diffusivity * k_squared + hyperviscous_rate(equation, k_squared) +
           hypoviscous_rate(equation, k_squared) + equation->drag;
}

/* The spectral model of Chollet and Lesieur: a plateau, and a cusp toward kmax. `scale` is
 * √(E(kmax) / kmax). */
POINTWISE double eddy_damping_rate(const Equation *equation, double scale, double k_squared)
{
    if (equation->eddy_share == 0 || k_squared == 0)
        return 0;
    const double shape = 0.267 + 9.21 * exp(-3.03 * equation->kmax / sqrt(k_squared));
    return equation->eddy_share * shape * scale * k_squared;
}
