/* What a snapshot holds: the values of those keys, and their rules. */
#include "case/given.h"
#include "case/numbers.h"

#include <limits.h>
#include <string.h>

/* One name needs no brackets, unless it is `all`. */
static Status read_names(const Key *key, Node value, void *member)
{
    FieldNames *names = member;
    names->count = 0;
    if (same_word(node_text(value), "all"))
        return OK;
    const int count = node_is_list(value) ? node_count(value) : 1;
    if (count == 0 || count > COUNT_OF(names->names))
        return refuse_value(key, value);
    for (; names->count < count; names->count++) {
        const Node name = node_is_list(value) ? node_item(value, names->count) : value;
        if (!*node_text(name) || strlen(node_text(name)) >= SCALAR_NAME_SIZE)
            return refuse_value(key, name);
        snprintf(names->names[names->count], SCALAR_NAME_SIZE, "%s", node_text(name));
    }
    return OK;
}

static void write_names(const Key *key, const void *member, FILE *out)
{
    (void)key;
    const FieldNames *names = member;
    for (int i = 0; i < names->count; i++) {
        fputs(i == 0 ? "[" : ", ", out);
        text_print(names->names[i], out);
    }
    fputs(names->count > 0 ? "]" : "all", out);
}

const Type names_type = {"a list of the names of fields, or all", .read = read_names,
                         .write = write_names};

/* An end that is left out, until the rules know the grid. */
enum { TO_THE_END = INT_MAX };

static Status read_range(const Key *key, Node value, int range[2])
{
    if (!node_is_list(value) || node_count(value) != 2)
        return refuse_value(key, value);
    for (int end = 0; end < 2; end++) {
        const Node item = node_item(value, end);
        int64_t index = end ? TO_THE_END : 0;
        if (!node_is_empty(item) &&
            (!whole_parse(node_text(item), &index) || index < -MAX_SIDE || index > MAX_SIDE))
            return refuse_value(key, item);
        range[end] = (int)index;
    }
    return range[1] != 0 ? OK : REFUSE(value, "%s: [%d, 0] has no points", key->name, range[0]);
}

static Status read_region(const Key *key, Node value, void *member)
{
    int(*region)[2] = member;
    memset(member, 0, sizeof(int[3][2]));
    if (same_word(node_text(value), "all"))
        return OK;
    if (!node_is_list(value) || node_count(value) < 2 || node_count(value) > 3)
        return refuse_value(key, value);
    for (int axis = X; axis < node_count(value); axis++)
        TRY(read_range(key, node_item(value, axis), region[axis]));
    return OK;
}

static void write_region(const Key *key, const void *member, FILE *out)
{
    int region[3][2];
    memcpy(region, member, sizeof region);
    for (int axis = X; axis <= (key->in_2d ? Y : Z) && region[axis][1] != 0; axis++) {
        fprintf(out, "%s[%d, ", axis == X ? "[" : ", ", region[axis][0]);
        if (region[axis][1] == TO_THE_END)
            fputs("null]", out);
        else
            fprintf(out, "%d]", region[axis][1]);
    }
    fputs(region[X][1] != 0 ? "]" : "all", out);
}

const Type region_type = {"a list with [first, end] for each axis, or all", .read = read_region,
                          .write = write_region};

/* The Extra that a dataset is part of, or -1. */
static int extra_named(const Grid *grid, const char *name)
{
    if (strcmp(name, "pressure") == 0)
        return EXTRA_PRESSURE;
    const bool is_in_plane = strcmp(name, "vorticity_x") == 0 || strcmp(name, "vorticity_y") == 0;
    return strcmp(name, "vorticity_z") == 0 || (is_in_plane && !grid->is_2d) ? EXTRA_VORTICITY : -1;
}

static Status check_names(const Given *given, const Case *settings)
{
    const Node place = where_given(given, "output.fields_names");
    const FieldNames *names = &settings->output.fields_names;
    for (int i = 0; i < names->count; i++) {
        const char *name = names->names[i];
        const int extra = extra_named(&settings->flow.grid, name);
        if (extra >= 0 && !(settings->output.fields_extra & BIT(extra)))
            return REFUSE(place, "output.fields_names: %s needs %s in output.fields_extra", name,
                          case_word("output.fields_extra", extra));
        if (extra >= 0 || field_named(&settings->flow.physics, name) >= 0)
            continue;
        if (strcmp(name, "vorticity") == 0)
            return REFUSE(place, "output.fields_names: name the vorticity by its components, such "
                                 "as vorticity_z");
        describe_fields(&settings->flow.physics, name);
        return REFUSE(place, "output.fields_names: %s", failure_message());
    }
    return OK;
}

static Status fit_coarser_grid(const Given *given, const Grid *grid, int sides[3])
{
    if (sides[X] == 0)
        return OK;
    TRY(check_axis_count(given, "output.fields_grid", grid));
    if (grid->is_2d)
        sides[Z] = 1;
    for (int axis = X; axis <= Z; axis++)
        if (sides[axis] > grid->n[axis])
            return REFUSE(where_given(given, "output.fields_grid"),
                          "output.fields_grid has %d points along %c, but grid has only %d",
                          sides[axis], 'x' + axis, grid->n[axis]);
    return OK;
}

static Status fit_region(const Given *given, const Grid *grid, int region[3][2])
{
    if (region[X][1] == 0)
        return OK;
    TRY(check_axis_count(given, "output.fields_region", grid));
    if (grid->is_2d)
        region[Z][1] = 1;
    for (int axis = X; axis <= Z; axis++) {
        const int n = grid->n[axis];
        int *range = region[axis];
        for (int end = 0; end < 2; end++)
            range[end] = range[end] == TO_THE_END ? n : range[end] + (range[end] < 0 ? n : 0);
        if (range[0] < 0 || range[1] <= range[0] || range[1] > n)
            return REFUSE(where_given(given, "output.fields_region"),
                          "output.fields_region must have 0 <= first < end <= %d along %c, not "
                          "[%d, %d]",
                          n, 'x' + axis, range[0], range[1]);
    }
    return OK;
}

Status apply_snapshot_rules(const Given *given, Case *settings)
{
    TRY(check_names(given, settings));
    TRY(fit_coarser_grid(given, &settings->flow.grid, settings->output.fields_grid));
    return fit_region(given, &settings->flow.grid, settings->output.fields_region);
}
