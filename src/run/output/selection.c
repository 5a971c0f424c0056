#include "run/output/selection.h"

#include "platform/base/points.h"

#include <string.h>

Grid snapshot_grid(const Case *settings)
{
    Grid grid = settings->flow.grid;
    if (settings->output.fields_grid[X] > 0)
        memcpy(grid.n, settings->output.fields_grid, sizeof grid.n);
    return grid;
}

bool snapshots_are_coarser(const Case *settings)
{
    const Grid grid = snapshot_grid(settings);
    return grid_points(&grid) < grid_points(&settings->flow.grid);
}

Lattice snapshot_lattice(const Case *settings)
{
    const Grid grid = snapshot_grid(settings);
    Lattice lattice = lattice_of(&grid);
    for (int axis = X; axis <= Z; axis++) {
        const int *range = settings->output.fields_region[axis];
        if (range[1] > 0) {
            lattice.first[axis] = range[0];
            lattice.count[axis] = range[1] - range[0];
        }
    }
    return lattice;
}

bool snapshots_hold(const Case *settings, const char *field)
{
    const Names *chosen = &settings->output.fields_names;
    return chosen->count == 0 || names_have(chosen, field);
}

int first_sliced_axis(const Grid *grid)
{
    return grid->is_2d ? Z : X;
}

static int nearest_between_walls(const Grid *grid, double x)
{
    int plane = 0;
    while (plane + 1 < grid->n[X] &&
           2 * x >= point_position(grid, X, plane) + point_position(grid, X, plane + 1))
        plane++;
    return plane;
}

int slice_plane(const Case *settings, int axis)
{
    const Grid *grid = &settings->flow.grid;
    const double at = settings->output.slices_at[axis];
    if (axis == X && grid->has_walls)
        return nearest_between_walls(grid, at);
    const int n = grid->n[axis];
    const double length = grid->length[axis];
    return ((int)floor(fmod(at, length) / length * n + 0.5) + n) % n;
}

Array slice_array(const Grid *grid, int axis, Precision precision)
{
    const int *n = grid->n;
    return (Array){REAL_VALUES, precision, 2, {n[axis == X ? Y : X], n[axis == Z ? Y : Z]}};
}

int64_t slice_points(const Grid *grid)
{
    int64_t points = 0;
    for (int axis = first_sliced_axis(grid); axis <= Z; axis++)
        points += grid_points(grid) / grid->n[axis];
    return points;
}

double snapshot_file_bytes(const Case *settings)
{
    const Lattice lattice = snapshot_lattice(settings);
    const Array array = lattice_array(&lattice, fields_precision(settings));
    const int chosen = settings->output.fields_names.count;
    const int all = field_count_with(&settings->flow.physics, settings->output.fields_extra);
    return (double)(array_values(&array) * value_bytes(&array)) * (chosen > 0 ? chosen : all);
}

double slices_file_bytes(const Case *settings)
{
    const FlowSettings *flow = &settings->flow;
    return (double)(slice_points(&flow->grid) * real_bytes(fields_precision(settings))) *
           field_count_with(&flow->physics, slices_extras(settings));
}
