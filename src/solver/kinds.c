#include "solver/kinds.h"

#include "solver/periodic.h"
#include "solver/walls.h"

const SolverOps *solver_for(const Case *settings)
{
    return settings->flow.grid.has_walls ? &walls_solver : &periodic_solver;
}
