/* slices/NNNNNN.h5 */
#include "platform/base/points.h"
#include "run/output/file_series.h"
#include "run/output/slice_planes.h"

static Bytes bytes(const Case *settings, DeviceKind device, int ranks)
{
    (void)device;
    const FlowSettings *flow = &settings->flow;
    const int *n = flow->grid.n;
    /* The plane across x lies on one rank, and the others are shared out. */
    const int64_t across_x = flow->grid.is_2d ? 0 : (int64_t)n[Y] * n[Z];
    const int64_t shared =
        (slice_points(&flow->grid) - across_x) / n[X] * slab_width(n[X], ranks, 1);
    return (Bytes){.host = MAX_LOOP_FIELDS * (across_x + shared) * real_bytes(flow->precision)};
}

typedef struct {
    const Outputs *outputs;
    Output *output;
    Coordinates coordinates[3];
} Slicing;

static Status write_group(void *context, const FieldGroup *group)
{
    const Slicing *slicing = context;
    return slices_write(slicing->outputs->settings, slicing->outputs->flow, group,
                        slicing->coordinates, slicing->output);
}

static Status write_contents(const Outputs *outputs, Output *output)
{
    const Case *settings = outputs->settings;
    const Grid *grid = &settings->flow.grid;
    const Lattice lattice = lattice_of(grid);
    for (int axis = X; axis <= last_axis(grid); axis++)
        TRY(output_number(output, file_path("length_%c", 'x' + axis).text, grid->length[axis]));
    Slicing slicing = {.outputs = outputs, .output = output};
    for (int axis = first_sliced_axis(grid); axis <= Z; axis++) {
        TRY(output_number(output, file_path("at_%c", 'x' + axis).text,
                          point_position(grid, axis, slice_plane(settings, axis))));
        TRY(write_coordinates(output, file_path("%c/", 'x' + axis).text, &lattice, axis,
                              &settings->flow.physics, &slicing.coordinates[axis]));
    }
    const Names datasets = slice_datasets(settings);
    return each_field_group(outputs->flow, &datasets, write_group, &slicing);
}

const Writer slices_writer = {
    .name = "slices",
    .every = offsetof(Case, output.slices_every),
    .bytes = bytes,
    .roll_back = file_series_roll_back,
    .write = file_series_write,
    .finish = file_series_finish,
    .files = {SLICES_FOLDER, "slices", write_contents, .in_background = false}};
