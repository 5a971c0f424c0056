/* What happens at one point of physical space. A kernel passes the coupling as a constant.
 * The inputs are u, v, w, then the group's own fields. */
#pragma once

#include "equations/magnetic.h"
#include "equations/scalar.h"
#include "equations/system.h"

#define INPUT_COUNT(coupling)                                                                      \
    (MOMENTUM_FIELDS + ((coupling) == WITH_MAGNETIC ? INDUCTION_FIELDS                             \
                        : (coupling) == WITH_SCALAR ? SCALAR_FIELDS                                \
                                                    : 0))
#define PRODUCT_COUNT(coupling)                                                                    \
    ((coupling) == WITH_MAGNETIC ? MOMENTUM_PRODUCTS + INDUCTION_PRODUCTS                          \
     : (coupling) == WITH_SCALAR ? (int)SCALAR_PRODUCTS                                            \
                                 : (int)MOMENTUM_PRODUCTS)

enum { MAX_INPUTS = INPUT_COUNT(WITH_MAGNETIC) };

FORMULA int input_field(const ProductGroup *group, int input)
{
    return input < MOMENTUM_FIELDS ? input : group->field + input - MOMENTUM_FIELDS;
}

/* An input from its field's value, which lacks the mean. */
FORMULA Real input_value(Coupling coupling, const ProductGroup *group, int input, Real value)
{
    if (coupling == WITH_MAGNETIC && input >= MOMENTUM_FIELDS)
        return value + (Real)group->mean[input - MOMENTUM_FIELDS];
    return value;
}

FORMULA Real product_value(Coupling coupling, int product, const Real *inputs)
{
    const Real *own = inputs + MOMENTUM_FIELDS;
    if (coupling == VELOCITY_ALONE)
        return momentum_product(product, inputs);
    if (coupling == WITH_SCALAR)
        return scalar_product(product, inputs, *own);
    if (product < MOMENTUM_PRODUCTS)
        return magnetic_momentum_product(product, inputs, own);
    return induction_product(product - MOMENTUM_PRODUCTS, inputs, own);
}

/* The cells that a signal crosses in unit time. Times the step, its maximum is the CFL number. */
FORMULA Real local_cfl_rate(Coupling coupling, const ProductGroup *group, const Real *inputs)
{
    Real rate = 0;
    for (int axis = X; axis <= Z; axis++) {
        Real speed = real_abs(inputs[axis]);
        if (coupling == WITH_MAGNETIC)
            speed += real_abs(inputs[MOMENTUM_FIELDS + axis]);
        rate += speed * (Real)group->inverse_spacing[axis];
    }
    return rate;
}

/* A paired flux (see system.h). */
FORMULA Complex paired_flux(Real ky, Complex before, Real kz, Complex last)
{
    return mix(ky, before, kz, last);
}
