/* The rules of what a snapshot holds. */
#include "run/case/rule_sets.h"

#include <string.h>

static Status check_name(const Physics *physics, const Names *extras, const char *name)
{
    Names all = state_names(physics);
    add_datasets(&all, physics, extras);
    if (names_have(&all, name))
        return OK;
    if (strcmp(name, "vorticity") == 0)
        return FAIL(BAD_INPUT, "name the vorticity by its components, such as vorticity_z");
    if (!needs_formula(physics, name) || is_defined(physics, name))
        return FAIL(BAD_INPUT, "%s needs %s in output.fields_extra", name,
                    after_word(name, "vorticity_") && !is_defined(physics, name) ? "vorticity"
                                                                                 : name);
    describe_fields(physics, name);
    return BAD_INPUT;
}

static Status check_names(const Given *given, const Case *settings)
{
    const Names *names = &settings->output.fields_names;
    for (int i = 0; i < names->count; i++)
        if (check_name(&settings->flow.physics, &settings->output.fields_extra, names->at[i]) != OK)
            return REFUSE(where_given(given, "output.fields_names"), "output.fields_names: %s",
                          failure_message());
    return OK;
}

static Status fit_coarser_grid(const Given *given, const Grid *grid, int sides[3])
{
    if (sides[X] <= 0)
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
