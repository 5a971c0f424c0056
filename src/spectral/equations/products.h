/* What happens at one point of physical space. A kernel passes the coupling as a constant, so that
 * all that a coupling does not use is compiled away. */
#pragma once

#include "spectral/equations/magnetic.h"
#include "spectral/equations/scalar.h"
#include "spectral/equations/smagorinsky.h"
#include "spectral/equations/system.h"

CONSTANT_POINTWISE int velocity_inputs(Coupling coupling)
{
    const bool is_2d =
        coupling == VELOCITY_ALONE_2D || coupling == WITH_MAGNETIC_2D || coupling == WITH_SCALAR_2D;
    return is_2d ? 2 : 3;
}

CONSTANT_POINTWISE bool has_magnetic(Coupling coupling)
{
    return coupling == WITH_MAGNETIC || coupling == WITH_MAGNETIC_2D;
}

CONSTANT_POINTWISE bool has_scalar(Coupling coupling)
{
    return coupling == WITH_SCALAR || coupling == WITH_SCALAR_2D ||
           coupling == WITH_STRAIN_AND_SCALAR;
}

/* A group's inputs, by name. What it lacks is zero. */
typedef struct {
    Real u[3], b[3], c;
    const Real *strain, *gradient;
} Point;

POINTWISE Point point_of_inputs(Coupling coupling, const Real *inputs)
{
    const int components = velocity_inputs(coupling);
    const Real *strain = inputs + components;
    const Real *own = strain + (has_strain(coupling) ? STRAIN_COMPONENTS : 0);
    Point point = {{0, 0, 0}, {0, 0, 0}, has_scalar(coupling) ? *own : 0, strain, own + 1};
    for (int axis = X; axis < components; axis++) {
        point.u[axis] = inputs[axis];
        point.b[axis] = has_magnetic(coupling) ? own[axis] : 0;
    }
    return point;
}

/* An input from what was transformed, which lacks the mean magnetic field. */
POINTWISE Real input_value(Coupling coupling, const ProductGroup *group, int input, Real value)
{
    if (has_magnetic(coupling) && input >= velocity_inputs(coupling))
        return value + (Real)group->mean[input - velocity_inputs(coupling)];
    return value;
}

/* The model's dissipation follows the other products. */
POINTWISE Real smagorinsky_product(Coupling coupling, const ProductGroup *group, int product,
                                   const Point *p)
{
    const Real eddy = eddy_viscosity((Real)group->mixing_length_squared, p->strain);
    if (product == product_count(coupling) - 1)
        return has_scalar(coupling) ? subgrid_scalar_dissipation(eddy, p->gradient)
                                    : subgrid_dissipation(eddy, p->strain);
    if (has_scalar(coupling))
        return scalar_product(product, p->u, p->c) +
               subgrid_scalar_flux(product, eddy, p->gradient);
    return momentum_product(product, p->u) + subgrid_stress(product, eddy, p->strain);
}

POINTWISE Real product_value(Coupling coupling, const ProductGroup *group, int product,
                             const Real *inputs)
{
    const Point p = point_of_inputs(coupling, inputs);
    if (has_strain(coupling))
        return smagorinsky_product(coupling, group, product, &p);
    if (has_scalar(coupling))
        return scalar_product(product, p.u, p.c);
    const bool is_2d = velocity_inputs(coupling) == 2;
    if (product >= product_count(is_2d ? VELOCITY_ALONE_2D : VELOCITY_ALONE))
        return induction_product(is_2d ? Z : product - MOMENTUM_PRODUCTS, p.u, p.b);
    const int stress = is_2d ? momentum_product_2d(product) : product;
    return has_magnetic(coupling) ? magnetic_momentum_product(stress, p.u, p.b)
                                  : momentum_product(stress, p.u);
}

POINTWISE Real cells_crossed(const Real per_length[3], const Real v[3])
{
    const Vector cells = {{v[X] * per_length[X], v[Y] * per_length[Y], v[Z] * per_length[Z]}};
    return real_sqrt(length_squared(cells));
}

/* The cells that a signal crosses in unit time. Times the step, its maximum is the CFL number.
 * `per_x` is 1 / Δx, which between walls is each plane's own. */
POINTWISE Real local_cfl_rate(Coupling coupling, const ProductGroup *group, double per_x,
                              const Real *inputs)
{
    const Point p = point_of_inputs(coupling, inputs);
    const Real per_length[3] = {(Real)per_x, (Real)group->inverse_spacing[Y],
                                (Real)group->inverse_spacing[Z]};
    Real rate = 0;
    if (MAY_BE_SPHERE && group->in_sphere)
        rate = cells_crossed(per_length, p.u) +
               (has_magnetic(coupling) ? cells_crossed(per_length, p.b) : 0);
    else
        for (int axis = X; axis < velocity_inputs(coupling); axis++)
            rate += (real_abs(p.u[axis]) + real_abs(p.b[axis])) * per_length[axis];
    return rate;
}

/* See Term, in system.h. */
POINTWISE Complex paired_term(Real ky, Complex before, Real kz, Complex last)
{
    return mix(ky, before, kz, last);
}
