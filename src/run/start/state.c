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

Status complete_state(const Start *start, unsigned given, ProjectionLoss removed[MAX_FIELDS])
{
    Flow *flow = start->flow;
    if (flow->modes.grid.has_walls)
        TRY(walls_start_conduction(flow, ~given));
    TRY(flow->basis->project(flow, flow->state, ~0U, removed));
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

Status take_state(const Start *start, FieldSource source, ProjectionLoss removed[MAX_FIELDS])
{
    TRY(flow_read_state(start->flow, source, removed));
    return complete_state(start, source.fields, removed);
}
