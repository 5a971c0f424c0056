#include "solver/kinds.h"

#include "solver/periodic.h"

const SolverOps *solver_for(const Case *settings)
{
    (void)settings;
    return &periodic_solver;
}
