/* The tangent and the adjoint of a case's equations. They have the equations' own form, so each is
 * a System, whose fields follow the state's. They keep the state's dampings: only then are they the
 * derivatives of its stage. Nothing here is collective, and what is too large is BAD_INPUT. */
#pragma once

#include "spectral/equations/formulas.h"

/* The stage of the state and so many tangents. */
Status system_with_tangents(const Physics *physics, const Grid *grid, int tangents, System *system);
/* The adjoint's fields are the weights of the terms. Between walls a second copy of them is for the
 * fluxes across the gap, which a conserved mean does not see. */
int weight_copies(const Grid *grid);
/* It only reads the state. Between walls it is no stage, and its targets are the terms' transposes.
 */
Status system_of_adjoint(const Physics *physics, const Grid *grid, System *system);

/* The numbers that the equations read: the case's parameters, and those of its physics. */
enum { MAX_COEFFICIENTS = 4 * MAX_PARAMETERS };

typedef struct {
    int count;
    int names[MAX_COEFFICIENTS]; /* the index of each one's node */
    double values[MAX_COEFFICIENTS];
} Coefficients;

Status coefficients_of(const Physics *physics, const Grid *grid, Coefficients *coefficients);
/* One that was not listed is added, as zero. */
double *coefficient_named(Coefficients *all, int name);

/* In place of a parameter that is 0, it keeps that term and changes nothing else. */
#define TINY_PARAMETER 1e-30

/* How a stage changes with each parameter. */
typedef struct {
    const char *faults[MAX_PARAMETERS]; /* why one has no derivative, or NULL */
    /* The adjoint's fields times the change of the explicit terms. */
    Works works;
    int work_parameters[MAX_WORKS];
    int damping_count;
    struct {
        int parameter, equation;
        Damping change;
    } dampings[MAX_WORKS];
} Sensitivities;

/* The coefficients have these values, and for each parameter these slopes. `physics` only says
 * which terms there are, so it may have one whose coefficient is zero. */
Status sensitivities_of(const Physics *physics, const Grid *grid, const Coefficients *values,
                        const Coefficients slopes[MAX_PARAMETERS], Sensitivities *found);
