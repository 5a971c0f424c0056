#include "run/problem/dealiasing.h"

#include "spectral/modes/shells.h"
#include "spectral/pipeline/fused/sides.h"

static Modes modes_on(const Grid *grid)
{
    return modes_of(grid, DOUBLE, 1, 0);
}

bool has_dealiasing_choice(const Case *settings)
{
    const Modes modes = modes_on(&settings->flow.grid);
    return is_simulation(settings) && !modes.grid.has_walls && largest_wavenumber(&modes) > 0;
}

static Status find_side(Grid *grid, int axis, double kmax)
{
    for (int *n = &grid->n[axis]; *n <= MAX_SIDE;
         *n = next_fast_side(*n, 1) ? next_fast_side(*n, 1) : *n + 1) {
        const Modes modes = modes_on(grid);
        if (modes.unit[axis] * modes.cut[axis] >= kmax * (1 - EDGE_SLACK))
            return OK;
    }
    return FAIL(BAD_INPUT, "a kmax of %g needs a side of over %d points", kmax, MAX_SIDE);
}

Status choose_dealiasing(Case *settings, Dealias rule, double kmax)
{
    FlowSettings *flow = &settings->flow;
    const Modes given = modes_on(&flow->grid);
    flow->grid.dealias = rule;
    flow->step = 0;
    flow->cfl = default_cfl(flow);
    if (kmax == 0 && rule == given.grid.dealias)
        return OK;
    for (int axis = X; axis <= Z; axis++) {
        if (given.cut[axis] == 0)
            continue;
        flow->grid.n[axis] = SHORTEST_FAST_SIDE;
        TRY(find_side(&flow->grid, axis, kmax > 0 ? kmax : largest_wavenumber(&given)));
    }
    return OK;
}
