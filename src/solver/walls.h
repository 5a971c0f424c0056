/* A flow between two walls. */
#pragma once

#include "solver/solver.h"

extern const SolverOps walls_solver;
