/* The calls of whorl_flow.h that take planes between walls, which every rank holds whole. */
#include "api/c/driven.h"
#include "api/c/whorl_flow.h"
#include "platform/base/gate.h"
#include "platform/base/random.h"
#include "platform/base/ranks.h"
#include "solver/chebyshev/conditions.h"
#include "solver/chebyshev/traces.h"

#include <inttypes.h>
#include <string.h>

static Status check_walls(const WhorlFlow *flow, const char *call)
{
    forget_warnings();
    TRY(check_flow(flow));
    return flow->settings.flow.grid.has_walls ? OK : FAIL(BAD_INPUT, "%s needs walls", call);
}

static Status find_component(const Flow *flow, const char *name, int *component)
{
    if (!name)
        return FAIL(BAD_INPUT, "a field's name is NULL");
    *component = field_named(&flow->settings.physics, name);
    if (*component < 0)
        describe_fields(&flow->settings.physics, name);
    return *component < 0 ? BAD_INPUT : OK;
}

static Status sort_arrays(const Flow *flow, int count, const char *const *names,
                          const double *const *given[WALL_COUNT], HeldWalls arrays)
{
    if (count < 0 || (count > 0 && (!names || !given[LOWER] || !given[UPPER])))
        return FAIL(BAD_INPUT, "the count of the fields is negative, or a list of them is NULL");
    unsigned named = 0;
    for (int i = 0; i < count; i++) {
        int component = 0;
        TRY(find_component(flow, names[i], &component));
        if (named >> component & 1)
            return FAIL(BAD_INPUT, "%s is given twice", names[i]);
        named |= 1U << component;
        for (int wall = LOWER; wall <= UPPER; wall++)
            arrays[component][wall] = (double *)given[wall][i];
    }
    return OK;
}

/* It is 0 if there are none. */
static uint64_t hash_arrays(const Flow *flow, HeldWalls arrays)
{
    uint64_t hash = 0;
    for (int place = 0; place < MAX_FIELDS * WALL_COUNT; place++) {
        const double *values = arrays[place / WALL_COUNT][place % WALL_COUNT];
        for (size_t i = 0; values && i < wall_points(flow); i++) {
            uint64_t bits = 0;
            memcpy(&bits, &values[i], sizeof bits);
            hash += scramble(bits + scramble(place * wall_points(flow) + i + 1));
        }
    }
    return hash;
}

/* The CFL number's formula depends on it. The case's conditions stay as they were. */
static Status note_blowing(Flow *flow, bool blows)
{
    const int64_t unsettled = flow->control.unsettled_walls;
    if (blows == flow->settings.physics.walls.are_blown_by_caller)
        return OK;
    flow->settings.physics.walls.are_blown_by_caller = blows;
    const Status status = flow_recompile(flow);
    flow->settings.physics.walls.are_blown_by_caller = status == OK ? blows : !blows;
    flow->control.unsettled_walls = unsettled;
    return status;
}

/* Either may refuse, and then nothing changes. */
static Status hold(Flow *flow, HeldWalls arrays)
{
    const bool blew = flow->settings.physics.walls.are_blown_by_caller;
    TRY(note_blowing(flow, arrays[X][LOWER] || arrays[X][UPPER]));
    const Status status = agree(flow->comm, conditions_hold(flow, arrays));
    TRY(status == OK ? OK : note_blowing(flow, blew));
    return status;
}

static Status set_wall(WhorlFlow *driven, int count, const char *const *names,
                       const double *const *given[WALL_COUNT])
{
    TRY(check_walls(driven, "set_wall"));
    Flow *flow = driven->simulation.flow;
    HeldWalls arrays = {{NULL}};
    TRY(agree(flow->comm, sort_arrays(flow, count, names, given, arrays)));
    const uint64_t hash = hash_arrays(flow, arrays);
    if (!is_alike(flow->comm, file_path("%" PRIx64, hash).text))
        return FAIL(BAD_INPUT, "the ranks give different arrays, but each must give whole walls");
    TRY(hold(flow, arrays));
    TRY(hash != 0 ? simulation_note_walls(&driven->simulation) : OK);
    return driven_share_means(driven);
}

WhorlFlowStatus whorl_flow_set_wall(WhorlFlow *flow, int count, const char *const *names,
                                    const double *const *lower, const double *const *upper)
{
    GATE(device_of(flow));
    return (WhorlFlowStatus)set_wall(flow, count, names, (const double *const *[]){lower, upper});
}

static Status check_plane(const Flow *flow, double x, const double *values)
{
    const double gap = flow->settings.grid.length[X];
    if (!(x >= 0 && x <= gap))
        return FAIL(BAD_INPUT, "x is %.17g, but the walls are at 0 and %.17g", x, gap);
    return values ? OK : FAIL(BAD_INPUT, "the plane's array is NULL");
}

static Status get_plane(WhorlFlow *driven, const char *name, double x, double *values)
{
    TRY(check_walls(driven, "get_plane"));
    Flow *flow = driven->simulation.flow;
    int component = 0;
    TRY(agree(flow->comm, find_component(flow, name, &component)));
    TRY(agree(flow->comm, check_plane(flow, x, values)));
    if (!is_alike(flow->comm, file_path("%d %a", component, x + 0.0).text))
        return FAIL(BAD_INPUT, "the ranks name different fields or planes");
    return field_on_plane(flow, flow_field(flow, flow->state, component), x, values);
}

WhorlFlowStatus whorl_flow_get_plane(WhorlFlow *flow, const char *name, double x, double *values)
{
    GATE(device_of(flow));
    return (WhorlFlowStatus)get_plane(flow, name, x, values);
}
