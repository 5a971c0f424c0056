/* What a stage has to compute for some physics. The pipeline knows the equations only from here.
 *
 * Fields become products in physical space. After the y pass ky and kz are known, so products that
 * need no x derivative collapse in pairs. What is left, the fluxes, goes through the exchange and
 * the x pass to the update. */
#pragma once

#include "base/grid.h"
#include "equations/physics.h"

typedef enum { MOMENTUM, INDUCTION, SCALAR } Law;

typedef struct {
    Law law;
    int field, field_count; /* within the state */
    int flux, flux_count;
    double diffusivity;
    Hyperviscosity hyperviscosity;
    double rotation[3];
    double gradient[3];
    bool is_buoyancy; /* the scalar is also a force along z */
} Equation;

/* The products that one z kernel makes from the velocity and from the fields that start at `field`.
 * One kernel cannot hold every field. */
typedef enum { VELOCITY_ALONE, WITH_MAGNETIC, WITH_SCALAR } Coupling;

typedef struct {
    Coupling coupling;
    int field;
    int product; /* its first */
    double mean[3];
    double inverse_spacing[3];
} ProductGroup;

/* Product `last` as it is, or, if paired, ky × the product before it + kz × itself. */
typedef struct {
    int last;
    bool paired;
} Flux;

enum { MAX_EQUATIONS = 3 + MAX_SCALARS, MAX_FLUXES = 9 + 2 * MAX_SCALARS };

typedef struct {
    int field_count, product_count, flux_count;
    /* The first of each is the velocity's. The others read the velocity, so they go before it. */
    int group_count, equation_count;
    ProductGroup groups[MAX_EQUATIONS];
    Equation equations[MAX_EQUATIONS];
    Flux fluxes[MAX_FLUXES];
} System;

System system_of(const Physics *physics, const Grid *grid);

FORMULA double hyperviscous_rate(const Equation *equation, double k_squared)
{
    double rate = equation->hyperviscosity.coefficient;
    for (int power = 0; power < equation->hyperviscosity.order; power++)
        rate *= k_squared;
    return rate;
}

/* The rate at which diffusion damps a mode. */
FORMULA double damping_rate(const Equation *equation, double k_squared)
{
    return equation->diffusivity * k_squared + hyperviscous_rate(equation, k_squared);
}
