/* Small flows for tests. */
#pragma once

#include "solver/flow/start.h"
#include "solver/fourier/means.h"
#include "solver/fourier/update.h"
#include "support/harness.h"

/* Inviscid, in double, in a 2 pi box, with rk4 up to a CFL number of 1.2. */
FlowSettings settings_for(int nx, int ny, int nz);
FlowSettings settings_on(Grid grid);

/* Every term at once, each with coefficients of its own. */
Physics all_the_physics(void);
/* Those that have a meaning in two dimensions, with drag and hypoviscosity. */
Physics all_the_physics_in_2d(void);

typedef double (*PointValue)(const void *context, int field, const double position[3]);

Flow *flow_from_formula(MPI_Comm comm, const FlowSettings *settings, PointValue value,
                        const void *context);
/* White noise in every field, cut to the retained modes and scaled to a mean square near 1/12. */
Flow *flow_from_noise(MPI_Comm comm, const FlowSettings *settings);
Flow *flow_from_name(MPI_Comm comm, const FlowSettings *settings, NamedStart start);

void advance_to(Flow *flow, double time);
/* Takes a step, and finds its budgets' residuals whether they are due or not. */
void step_with_residuals(Flow *flow, double until, double residuals[MAX_FIELDS]);
Means means_of(Flow *flow);

/* Fields at every point, [field][x][y][z], on every rank. The caller frees them. */
double *physical_fields(Flow *flow, void *fields);
size_t physical_count(const FlowSettings *settings);

/* The largest difference between the state and a formula. */
double error_against(Flow *flow, PointValue value, const void *context);
/* The norm of a - b over the norm of b. */
double relative_distance(const double *a, const double *b, size_t count);
