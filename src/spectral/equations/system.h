/* What a stage has to compute for some physics. The pipeline knows the equations only from here.
 *
 * Its inputs are formulas of the modes. In physical space they become products. After the y pass
 * ky and kz are known, so products that need no x derivative collapse in pairs. What is left, the
 * divergence terms, goes through the exchange and the x pass to the update. */
#pragma once

#include "platform/base/grid.h"
#include "spectral/equations/physics.h"

/* A field of the state, its derivative along an axis, or the velocity's strain in two axes. */
typedef enum { FIELD_INPUT, DERIVATIVE_INPUT, STRAIN_INPUT } InputKind;

typedef struct {
    InputKind kind;
    int field, axes[2];
} StageInput;

typedef enum { MOMENTUM, INDUCTION, SCALAR } Law;

typedef struct {
    Law law;
    int field, field_count; /* within the state */
    int term, term_count;
    int subgrid_term; /* the one whose mean is Smagorinsky's dissipation; 0 for none */
    double diffusivity, drag;
    Hyperviscosity hyperviscosity;
    Hypoviscosity hypoviscosity;
    double eddy_share, kmax; /* of the spectral model's viscosity, and its cut-off */
    double rotation[3];
    double gradient[3];
    bool is_buoyancy;
} Equation;

/* Which fields meet at a point, with its counts of inputs and of products. The inputs are the
 * velocity, then the strain under Smagorinsky's model, then the other field and its gradient. */
#define EACH_COUPLING(ROW)                                                                         \
    ROW(VELOCITY_ALONE, 3, 5)                                                                      \
    ROW(WITH_MAGNETIC, 6, 8)                                                                       \
    ROW(WITH_SCALAR, 4, 3)                                                                         \
    ROW(VELOCITY_ALONE_2D, 2, 2)                                                                   \
    ROW(WITH_MAGNETIC_2D, 4, 3)                                                                    \
    ROW(WITH_SCALAR_2D, 3, 2)                                                                      \
    ROW(WITH_STRAIN, 8, 6)                                                                         \
    ROW(WITH_STRAIN_AND_SCALAR, 12, 4)

#define COUPLING_NAME(name, inputs, products) name,
typedef enum { EACH_COUPLING(COUPLING_NAME) } Coupling;

enum { MAX_GROUP_INPUTS = 12 };

CONSTANT_POINTWISE int input_count(Coupling coupling)
{
#define INPUTS_IF(name, inputs, products) +(coupling == (name)) * (inputs) // NOLINT: a term
    return 0 EACH_COUPLING(INPUTS_IF);
}

CONSTANT_POINTWISE int product_count(Coupling coupling)
{
#define PRODUCTS_IF(name, inputs, products) +(coupling == (name)) * (products) // NOLINT: a term
    return 0 EACH_COUPLING(PRODUCTS_IF);
}

CONSTANT_POINTWISE bool has_strain(Coupling coupling)
{
    return coupling == WITH_STRAIN || coupling == WITH_STRAIN_AND_SCALAR;
}

/* The products that one z kernel makes. One kernel cannot hold every field. */
typedef struct {
    Coupling coupling;
    int inputs[MAX_GROUP_INPUTS]; /* within the stage's */
    int product;                  /* its first */
    double mean[3];               /* the magnetic field's */
    double inverse_spacing[3];
    bool in_sphere; /* then k.u is bounded by the velocity's length, not by its components' sum */
    double mixing_length_squared; /* Smagorinsky's, over the Prandtl number for a scalar */
} ProductGroup;

/* Product `last` as it is, or, if paired, ky × the product before it + kz × itself. */
typedef struct {
    int last;
    bool paired;
} Term;

enum {
    MAX_EQUATIONS = 3 + MAX_SCALARS,
    MAX_STAGE_INPUTS = 8 + 4 * (1 + MAX_SCALARS),
    MAX_TERMS = 8 + 3 * MAX_SCALARS,
    MAX_EQUATION_TERMS = 4
};

typedef struct {
    int field_count, input_count, product_count, term_count;
    /* The first of each is the velocity's. */
    int group_count, equation_count;
    StageInput inputs[MAX_STAGE_INPUTS]; /* the state's fields come first */
    ProductGroup groups[MAX_EQUATIONS];
    Equation equations[MAX_EQUATIONS];
    Term terms[MAX_TERMS];
} System;

System system_of(const Physics *physics, const Grid *grid);
