#include "run/start/state.h"

#include "solver/chebyshev/start.h"

#include <string.h>

/* A start that misses a wall value by this share of its root mean square was not made for it. */
static const double FAR_FROM_WALL_VALUE = 0.25;

static bool has_condition(const Case *settings, const char *name)
{
    for (int i = 0; i < MAX_FIELDS; i++)
        if (strcmp(settings->wall_values[i].field, name) == 0)
            return true;
    return false;
}

Status project_state(const Start *start, unsigned components, ProjectionLoss removed[MAX_FIELDS])
{
    Flow *flow = start->flow;
    TRY(flow->basis->project(flow, flow->state, components, removed));
    FOR_EACH_FIELD(field, &flow->fields)
        if (!field->is_solenoidal && removed[field->first].missed > FAR_FROM_WALL_VALUE &&
            !has_condition(start->settings, field->name))
            return FAIL(BAD_INPUT,
                        "%s starts far from zero at a wall, but has no condition there, and would "
                        "drain into it. Give its values on the two walls, as in walls.values.%s="
                        "[1, 1], or [0, 0] for walls that absorb it",
                        field->name, field->name);
    return OK;
}

Status complete_state(const Start *start, unsigned given, ProjectionLoss removed[MAX_FIELDS])
{
    if (start->flow->modes.grid.has_walls)
        TRY(walls_start_conduction(start->flow, ~given));
    return project_state(start, ~0U, removed);
}
