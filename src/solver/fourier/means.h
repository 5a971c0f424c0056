/* Means over the box, from one pass over each field's modes. docs/files.md defines them. */
#pragma once

#include "solver/flow/flow.h"

typedef struct {
    double mean, mean_square;
    /* The dissipation is 2 × diffusivity × <grad c . grad c>, and any hyperdiffusion's and model's.
     * The production is -2 gradient.<u c'>. */
    ScalarBudget budget;
} ScalarMeans;

/* A scale that the flow does not have, at rest or without viscosity, is 0. */
typedef struct {
    double energy;      /* <u.u>/2 */
    double enstrophy;   /* <ω.ω>/2 */
    double dissipation; /* 2ν × enstrophy */
    double hyperviscous_dissipation, hypoviscous_dissipation, drag_dissipation, les_dissipation;
    double enstrophy_dissipation; /* in 2D, by viscosity and hyperviscosity */
    double helicity;              /* <u.ω> */
    double divergence;            /* the largest |k.û| */

    double integral_scale, taylor_scale, kolmogorov_scale;
    double reynolds_lambda, kmax_eta;

    struct {
        double energy, dissipation;
        double helicity;       /* <A.B> */
        double cross_helicity; /* <u.B> */
        double divergence;
    } magnetic; /* all without the mean field */

    double works[MAX_WORKS];        /* see the flow's */
    double buoyancy_flux;           /* <wθ> */
    double potential_energy;        /* <θ²> / 2N² */
    ScalarMeans fields[MAX_FIELDS]; /* by component, but for the velocity and the magnetic field */
} Means;

/* Collective. The bits do not depend on the rank count. The work of a nonlinear term, such as
 * Smagorinsky's, takes most of a stage. */
Status flow_means(Flow *flow, Means *means);
/* The same within a step, before a stage's products. */
Status stage_means(Flow *flow, Means *means);

/* Whether one of the above holds the work of a term. */
bool work_is_named(const BuiltinTerm *term);
