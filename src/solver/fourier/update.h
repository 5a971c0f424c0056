/* A flow in a periodic box: its stages, and what follows from its modes. Every call is collective.
 */
#pragma once

#include "solver/flow/start.h"

/* These are a Basis's. */
Status fourier_update(Flow *flow, int number);
Status fourier_project(Flow *flow, void *fields, unsigned components, ProjectionLoss *removed);
Status fourier_start_forces(Flow *flow);
Status fourier_end_forces(Flow *flow);
Status fourier_mean_square(Flow *flow, const void *fields, int count, double *mean_square);

/* Brings the spectral model's eddy_viscosity up to date, as each step first does. */
Status flow_find_eddy_viscosity(Flow *flow);

/* Adds the forces, as they are at the stage's time, to a rate that holds every other term but
 * damping. */
Status forces_add_to_rate(Flow *flow, Stage stage);
/* The same without a force on a band. */
Status given_forces_add_to_rate(Flow *flow);
