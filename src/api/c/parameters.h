/* The parameters that a caller sets. These calls are collective. */
#pragma once

#include "api/c/typed_case.h"
#include "run/simulation/simulation.h"

/* After BAD_INPUT the flow is as it was. */
Status parameters_set(TypedCase *typed, Simulation *simulation, int count, const char *const *names,
                      const double *values);
/* Once the simulation has begun: takes those of the checkpoint that it has resumed from. */
Status parameters_resume(TypedCase *typed, Simulation *simulation);
