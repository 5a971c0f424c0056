#include "start/walls.h"

#include "start/account.h"
#include "start/force.h"
#include "start/start.h"
#include "walls/start.h"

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

typedef struct {
    const Case *settings;
    WallFlow *walls;
} Fitting;

/* Completes a state that has the `given` fields, and brings it to the wall conditions. */
static Status fit(const Fitting *fitting, unsigned given, Removed removed[MAX_FIELDS])
{
    const Physics *physics = &fitting->settings->flow.physics;
    double missed[MAX_FIELDS];
    TRY(walls_start_conduction(fitting->walls, ~given));
    TRY(walls_project(fitting->walls, removed, missed));
    for (int field = buoyancy_field(physics); field < field_count(physics); field++) {
        const char *name = field_name(physics, field);
        if (missed[field] > FAR_FROM_WALL_VALUE && !has_condition(fitting->settings, name))
            return FAIL(BAD_INPUT,
                        "%s starts far from zero at a wall, but has no condition there, and would "
                        "drain into it. Give its values on the two walls, as in walls.values.%s="
                        "[1, 1], or [0, 0] for walls that absorb it",
                        name, name);
    }
    return OK;
}

static Status set_fields(void *context, FieldSource source, Removed removed[MAX_FIELDS])
{
    const Fitting *fitting = context;
    TRY(walls_start_from(fitting->walls, source, removed));
    return fit(fitting, source.fields, removed);
}

static Status set_force(void *walls, FieldSource source, Modulation modulation,
                        Removed removed[MAX_FIELDS])
{
    return walls_set_force(walls, source, modulation, removed);
}

/* A branch's parent may have had other walls, and a coarser grid's cut leaves them too. */
static Status start_fields(const Start *start, WallFlow *walls)
{
    const InitialKind kind = start->settings->initial.kind;
    Fitting fitting = {start->settings, walls};
    if (kind == INITIAL_LAMINAR)
        return walls_start_laminar(walls);
    if (kind != INITIAL_CHECKPOINT)
        return start_from_points(start, (FieldSetter){set_fields, &fitting});
    unsigned given = 0;
    Removed removed[MAX_FIELDS] = {{0}};
    TRY(start_branch(start, &given));
    TRY(fit(&fitting, given, removed));
    return say_removed(start, given, removed, false);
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
