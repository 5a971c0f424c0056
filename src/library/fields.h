/* A caller's arrays, on their way into a flow or out of it. These calls are collective, and all
 * ranks return the same status. */
#pragma once

#include "solver/solver.h"

/* This rank's planes. It is not collective. */
Slab solver_slab(const Solver *solver);

Status fields_get(Solver *solver, const char *name, void *values);

/* `take` is the solver's set_fields or set_force. */
Status fields_give(Solver *solver, Status (*take)(Solver *solver, FieldSource source), int count,
                   const char *const *names, const void *const *values);
