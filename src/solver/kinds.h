/* The kinds of flow. */
#pragma once

#include "solver/solver.h"

const SolverOps *solver_for(const Case *settings);
