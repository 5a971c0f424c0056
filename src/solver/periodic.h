/* A flow in a periodic box, as a Solver. */
#pragma once

#include "solver/solver.h"

extern const SolverOps periodic_solver;
