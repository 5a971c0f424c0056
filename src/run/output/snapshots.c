/* fields/NNNNNN.h5 and fields.xdmf */
#include "io/formats/xdmf_fields.h"
#include "platform/base/ranks.h"
#include "run/migration/migration.h"
#include "run/output/coordinates.h"
#include "run/output/file_series.h"
#include "run/output/selection.h"
#include "solver/fourier/coarse_grid.h"

#include <string.h>

static bool is_compact(const Case *settings)
{
    return settings->output.fields_grid[X] == COMPACT_GRID;
}

static Bytes bytes(const Case *settings, DeviceKind device, int ranks)
{
    const Grid grid = snapshot_grid(settings);
    return snapshots_are_coarser(settings)
               ? coarse_grid_bytes(&settings->flow, is_compact(settings) ? NULL : &grid, device,
                                   ranks)
               : (Bytes){0};
}

static Status prepare(Outputs *outputs)
{
    const Case *settings = outputs->settings;
    if (settings->output.fields_every == NEVER || !snapshots_are_coarser(settings))
        return OK;
    const Grid grid = snapshot_grid(settings);
    return coarse_grid_create(outputs->flow, is_compact(settings) ? NULL : &grid, &outputs->coarse);
}

static void close_snapshots(Outputs *outputs)
{
    coarse_grid_destroy(outputs->coarse);
}

typedef struct {
    const Outputs *outputs;
    Output *output;
    Lattice lattice;
    Coordinates coordinates;
    const FieldGroup *group; /* the one on its way through physical space */
} Snapshot;

/* A part has lines of one pitch, so planes that are cut short in y go one at a time. */
static Status write_planes(const Snapshot *snapshot, const char *name, Slab planes, char *values)
{
    const Flow *flow = snapshot->outputs->flow;
    const Precision precision = flow->settings.precision;
    const int *n = snapshot->lattice.grid.n;
    const int *first = snapshot->lattice.first;
    const int *count = snapshot->lattice.count;
    const int last = last_axis(&snapshot->lattice.grid);
    const int end = MIN(planes.first + planes.count, first[X] + count[X]);
    const int depth = last == Z && count[Y] < n[Y] ? 1 : planes.count;
    for (int x = MAX(planes.first, first[X]); x < end; x += depth) {
        const int64_t skipped = ((int64_t)(x - planes.first) * n[Y] + first[Y]) * n[Z] + first[Z];
        const Part part = {.device = flow->device,
                           .values = values + skipped * real_bytes(precision),
                           .first = x - first[X],
                           .count = MIN(depth, end - x),
                           .pitch = count[last] < n[last] ? n[last] : 0};
        TRY(output_write_alone(snapshot->output, name, precision, &part));
    }
    return OK;
}

static Status write_batch(void *context, const Batch *batch)
{
    const Snapshot *snapshot = context;
    const Case *settings = snapshot->outputs->settings;
    const size_t stride = batch->field_stride * real_bytes(settings->flow.precision);
    for (int i = 0; i < snapshot->group->count; i++)
        TRY(write_planes(snapshot, snapshot->group->names[i], batch->planes,
                         (char *)batch->values + i * stride));
    return OK;
}

static Status write_group(void *context, const FieldGroup *group)
{
    Snapshot *snapshot = context;
    const Outputs *outputs = snapshot->outputs;
    const Array array = lattice_array(&snapshot->lattice, fields_precision(outputs->settings));
    snapshot->group = group;
    for (int i = 0; i < group->count; i++) {
        TRY(output_define(snapshot->output, group->names[i], &array));
        TRY(output_label(snapshot->output, group->names[i], snapshot->coordinates.axes));
        if (!group->modes)
            TRY(output_excuse(snapshot->output, group->names[i]));
    }
    if (!outputs->coarse)
        return group_each_plane(outputs->flow, group, write_batch, snapshot);
    FieldGroup cut = *group;
    if (!group->modes) {
        TRY(evaluate_in_rate(outputs->flow, group->names[0]));
        cut.modes = outputs->flow->rate;
    }
    return coarse_grid_visit(outputs->coarse, &cut, write_batch, snapshot);
}

static Status write_fields(const Outputs *outputs, Output *output)
{
    const Case *settings = outputs->settings;
    Snapshot snapshot = {
        .outputs = outputs, .output = output, .lattice = snapshot_lattice(settings)};
    TRY(lattice_write(output, &snapshot.lattice));
    TRY(write_coordinates(output, "", &snapshot.lattice, -1, &settings->flow.physics,
                          &snapshot.coordinates));
    const Names datasets = snapshot_datasets(settings);
    return each_field_group(outputs->flow, &datasets, write_group, &snapshot);
}

static bool read_lattice(Input *input, const Outputs *outputs, Lattice *lattice)
{
    migration_adapt_snapshot(input, &outputs->settings->flow.grid);
    return lattice_read(input, &outputs->settings->flow.grid, lattice) == OK;
}

static void describe(FILE *entries, Input *input, const char *source, const Outputs *outputs)
{
    Lattice lattice;
    if (read_lattice(input, outputs, &lattice))
        xdmf_print_fields(entries, input, source, &lattice, &outputs->settings->flow.physics,
                          outputs->lattices_differ);
}

/* Whether a snapshot lies on other points than those of this launch will. */
static bool is_on_other_points(const Outputs *outputs, int64_t number)
{
    const FilePath path = directory_numbered(outputs->directory, FIELDS_FOLDER, number);
    const Lattice ours = snapshot_lattice(outputs->settings);
    Lattice theirs;
    Input *input = NULL;
    const bool differs = input_open(path.text, &input) == OK &&
                         read_lattice(input, outputs, &theirs) &&
                         (memcmp(ours.grid.n, theirs.grid.n, sizeof ours.grid.n) != 0 ||
                          memcmp(ours.first, theirs.first, sizeof ours.first) != 0 ||
                          memcmp(ours.count, theirs.count, sizeof ours.count) != 0);
    input_close(input);
    return differs;
}

static Status roll_back(Outputs *outputs, int writer)
{
    const int64_t count = rank_of(outputs->comm) == 0 ? outputs->written[writer].records : 0;
    for (int64_t i = 0; i < count && !outputs->lattices_differ; i++)
        outputs->lattices_differ = is_on_other_points(outputs, i);
    return file_series_roll_back(outputs, writer);
}

const Writer snapshot_writer = {
    .name = "fields",
    .every = offsetof(Case, output.fields_every),
    .bytes = bytes,
    .prepare = prepare,
    .roll_back = roll_back,
    .write = file_series_write,
    .finish = file_series_finish,
    .files = {FIELDS_FOLDER, "snapshot", write_fields, XDMF_FILE, describe, .in_background = true},
    .close = close_snapshots};
