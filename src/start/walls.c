#include "start/walls.h"

#include "start/account.h"
#include "start/force.h"
#include "start/start.h"
#include "walls/start.h"

static void say_moved(const Start *start, const double moved[MAX_FIELDS])
{
    const Physics *physics = &start->settings->flow.physics;
    for (int field = buoyancy_field(physics); field < field_count(physics); field++)
        log_line(start->log, "changed in %s, to meet walls.values: %.3g%% of its mean square",
                 field_name(physics, field), 100 * moved[field]);
}

typedef struct {
    WallFlow *walls;
    double moved[MAX_FIELDS];
} Fitting;

static Status set_fields(void *context, FieldSource source, Removed removed[2])
{
    Fitting *fitting = context;
    return walls_start_from(fitting->walls, source, removed, fitting->moved);
}

static Status set_force(void *walls, FieldSource source, Modulation modulation, Removed removed[2])
{
    return walls_set_force(walls, source, modulation, removed);
}

/* The parent's walls may have been of another kind, and a coarser grid's cut leaves them too. */
static Status start_from_branch(const Start *start, Fitting *fitting)
{
    Removed removed[2] = {{0}};
    TRY(start_branch(start));
    TRY(walls_project(fitting->walls, removed, fitting->moved));
    say_removed_from_start(start, removed);
    return OK;
}

static Status start_fields(const Start *start, WallFlow *walls)
{
    const InitialKind kind = start->settings->initial.kind;
    if (kind == INITIAL_LAMINAR)
        return walls_start_laminar(walls);
    Fitting fitting = {.walls = walls};
    TRY(kind == INITIAL_CHECKPOINT ? start_from_branch(start, &fitting)
                                   : start_from_points(start, (FieldSetter){set_fields, &fitting}));
    say_moved(start, fitting.moved);
    return OK;
}

Status start_walls(const Start *start, WallFlow *walls)
{
    const Case *settings = start->settings;
    TRY(start_fields(start, walls));
    if (settings->initial.noise > 0)
        TRY(walls_add_noise(walls, settings->initial.noise, settings->initial.seed));
    return start_wall_force(start, walls);
}

Status start_wall_force(const Start *start, WallFlow *walls)
{
    return give_force(start, (ForceSetter){set_force, walls});
}
