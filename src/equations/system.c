#include "equations/system.h"

#include "equations/magnetic.h"
#include "equations/scalar.h"

#include <string.h>

/* A law's first `plain` products are fluxes as they are. Each two neighbours among the rest pair.
 */
static const struct {
    int fields, products, plain;
} laws[] = {
    [MOMENTUM] = {MOMENTUM_FIELDS, MOMENTUM_PRODUCTS, MOMENTUM_PLAIN},
    [INDUCTION] = {INDUCTION_FIELDS, INDUCTION_PRODUCTS, INDUCTION_PLAIN},
    [SCALAR] = {SCALAR_FIELDS, SCALAR_PRODUCTS, SCALAR_PLAIN},
};

static Equation *add_equation(System *system, Law law, double diffusivity)
{
    Equation *equation = &system->equations[system->equation_count++];
    *equation = (Equation){.law = law,
                           .field = system->field_count,
                           .field_count = laws[law].fields,
                           .flux = system->flux_count,
                           .diffusivity = diffusivity};
    for (int i = 0; i < laws[law].products; i++)
        if (i != laws[law].plain)
            system->fluxes[system->flux_count++] =
                (Flux){.last = system->product_count + i, .paired = i > laws[law].plain};
    equation->flux_count = system->flux_count - equation->flux;
    system->field_count += laws[law].fields;
    system->product_count += laws[law].products;
    return equation;
}

static Equation *add_scalar(System *system, double diffusivity, const double gradient[3])
{
    system->groups[system->group_count++] = (ProductGroup){
        .coupling = WITH_SCALAR, .field = system->field_count, .product = system->product_count};
    Equation *equation = add_equation(system, SCALAR, diffusivity);
    memcpy(equation->gradient, gradient, sizeof equation->gradient);
    return equation;
}

System system_of(const Physics *physics, const Grid *grid)
{
    System system = {.group_count = 1};
    ProductGroup *velocity = &system.groups[0];
    const Modes modes = modes_of(grid, DOUBLE, 1, 0);
    for (int axis = X; axis <= Z; axis++)
        velocity->inverse_spacing[axis] = inverse_spacing(&modes, axis);

    Equation *momentum = add_equation(&system, MOMENTUM, physics->viscosity);
    momentum->hyperviscosity = physics->hyperviscosity;
    memcpy(momentum->rotation, physics->rotation, sizeof momentum->rotation);

    if (physics->magnetic.present) {
        velocity->coupling = WITH_MAGNETIC;
        velocity->field = add_equation(&system, INDUCTION, physics->magnetic.diffusivity)->field;
        memcpy(velocity->mean, physics->magnetic.mean, sizeof velocity->mean);
    }
    if (physics->buoyancy.present) {
        /* Buoyancy is a scalar on the gradient N² along z. */
        const double gradient[3] = {0, 0, pow(physics->buoyancy.frequency, 2)};
        add_scalar(&system, physics->buoyancy.diffusivity, gradient)->is_buoyancy = true;
    }
    for (int i = 0; i < physics->scalar_count; i++)
        add_scalar(&system, physics->scalars[i].diffusivity, physics->scalars[i].gradient);
    return system;
}
