/* fields/NNNNNN.h5 and fields.xdmf */
#include "base/ranks.h"
#include "formats/xdmf.h"
#include "output/coarse_grid.h"
#include "output/coordinates.h"
#include "output/selection.h"
#include "output/writer.h"

#include <stdlib.h>

static Bytes bytes(const Case *settings, DeviceKind device, int ranks)
{
    const Grid grid = snapshot_grid(settings);
    return snapshots_are_coarser(settings)
               ? coarse_grid_bytes(&settings->flow, &grid, device, ranks)
               : (Bytes){0};
}

static Status prepare(Outputs *outputs, const Written *written)
{
    (void)written;
    const Case *settings = outputs->settings;
    if (settings->output.fields_every == NEVER || !snapshots_are_coarser(settings))
        return OK;
    const Grid grid = snapshot_grid(settings);
    return coarse_grid_create(outputs->solver, &grid, &outputs->coarse);
}

static void close_snapshots(Outputs *outputs)
{
    coarse_grid_destroy(outputs->coarse);
}

typedef struct {
    const Outputs *outputs;
    Output *output;
    Grid grid;
    Lattice lattice;
    Coordinates coordinates;
    const FieldGroup *group; /* the one on its way through physical space */
} Snapshot;

/* A part has lines of one pitch, so planes that are cut short in y go one at a time. */
static Status write_planes(const Snapshot *snapshot, const char *name, Slab planes, char *values)
{
    const Solver *solver = snapshot->outputs->solver;
    const Precision precision = solver->settings->flow.precision;
    const int *n = snapshot->grid.n;
    const int *first = snapshot->lattice.first;
    const int *count = snapshot->lattice.count;
    const int last = last_axis(&snapshot->grid);
    const int end = MIN(planes.first + planes.count, first[X] + count[X]);
    const int depth = last == Z && count[Y] < n[Y] ? 1 : planes.count;
    for (int x = MAX(planes.first, first[X]); x < end; x += depth) {
        const int64_t skipped = ((int64_t)(x - planes.first) * n[Y] + first[Y]) * n[Z] + first[Z];
        const Part part = {.device = solver->device,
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
    for (int i = 0; i < snapshot->group->count; i++) {
        const char *name = snapshot->group->names[i];
        if (snapshots_hold(settings, name))
            TRY(write_planes(snapshot, name, batch->planes, (char *)batch->values + i * stride));
    }
    return OK;
}

static Status write_group(void *context, const FieldGroup *group)
{
    Snapshot *snapshot = context;
    const Outputs *outputs = snapshot->outputs;
    const Array array = lattice_array(&snapshot->lattice, fields_precision(outputs->settings));
    snapshot->group = NULL;
    for (int i = 0; i < group->count; i++) {
        if (!snapshots_hold(outputs->settings, group->names[i]))
            continue;
        TRY(output_define(snapshot->output, group->names[i], &array));
        TRY(output_label(snapshot->output, group->names[i], snapshot->coordinates.axes));
        snapshot->group = group;
    }
    if (!snapshot->group)
        return OK;
    if (outputs->coarse)
        return coarse_grid_visit(outputs->coarse, group, write_batch, snapshot);
    return outputs->solver->ops->visit_fields(outputs->solver, group, write_batch, snapshot);
}

static Status write_fields(const Outputs *outputs, Output *output)
{
    const Case *settings = outputs->settings;
    Snapshot snapshot = {.outputs = outputs,
                         .output = output,
                         .grid = snapshot_grid(settings),
                         .lattice = snapshot_lattice(settings)};
    TRY(output_number(output, "time", outputs->solver->now->time));
    TRY(lattice_write(output, &snapshot.lattice));
    TRY(write_coordinates(output, "", &snapshot.lattice, -1, &settings->flow.physics,
                          &snapshot.coordinates));
    TRY(outputs->solver->ops->each_field_group(outputs->solver, settings->output.fields_extra,
                                               write_group, &snapshot));
    return output_require_finite(output);
}

static void describe(const Outputs *outputs, int64_t number, FILE *entries)
{
    const FilePath path = directory_numbered(outputs->directory, FIELDS_FOLDER, number);
    const Lattice whole = lattice_of(&outputs->settings->flow.grid);
    xdmf_print_entry(entries, path.text, numbered_path(FIELDS_FOLDER, number).text, &whole);
}

/* Adds the snapshots from `first` on to fields.xdmf, or writes it anew if it is not as it was left.
 * It leaves out those that a user has since moved away or spoiled. */
static Status update_xdmf(const Outputs *outputs, int64_t first, int64_t count)
{
    const FilePath path = directory_file(outputs->directory, XDMF_FILE);
    first = xdmf_can_grow(path.text) ? first : 0;
    char *text = NULL;
    size_t size = 0;
    FILE *entries = open_memstream(&text, &size);
    if (!entries)
        return cannot_write(path.text);
    for (int64_t number = first; number < count; number++)
        describe(outputs, number, entries);
    Status status = fclose(entries) == 0 ? OK : cannot_write(path.text);
    if (status == OK)
        status = first == 0 ? xdmf_create(path.text, text) : xdmf_append(path.text, text);
    free(text);
    return status;
}

static Status share_xdmf_update(const Outputs *outputs, int64_t first, int64_t count)
{
    MPI_Comm comm = outputs->comm;
    return agree(comm, rank_of(comm) == 0 ? update_xdmf(outputs, first, count) : OK);
}

static Status roll_back(Outputs *outputs, int64_t *count)
{
    MPI_Comm comm = outputs->comm;
    const FilePath xdmf = directory_file(outputs->directory, XDMF_FILE);
    if (*count > 0)
        TRY(share_xdmf_update(outputs, 0, *count));
    else
        TRY(agree(comm, rank_of(comm) == 0 ? remove_file(xdmf.text) : OK));
    outputs->snapshot_count = *count;
    return directory_remove_numbered(outputs->directory, FIELDS_FOLDER, *count);
}

static Status write_snapshot(Outputs *outputs, int64_t number)
{
    TRY(directory_make_folder(outputs->directory, FIELDS_FOLDER));
    const FilePath path = directory_numbered(outputs->directory, FIELDS_FOLDER, number);
    Output *output = NULL;
    Status status =
        output_create(outputs->comm, path.text, "snapshot", outputs->case_text, &output);
    if (status == OK)
        status = write_fields(outputs, output);
    TRY(output_close(output, status, NULL));
    outputs->snapshot_count = number + 1;
    return share_xdmf_update(outputs, number, number + 1);
}

static Status finish(Outputs *outputs)
{
    const int64_t count = outputs->snapshot_count;
    return count > 0 ? share_xdmf_update(outputs, count, count) : OK;
}

const Writer snapshot_writer = {.name = "fields",
                                .every = offsetof(Case, output.fields_every),
                                .bytes = bytes,
                                .prepare = prepare,
                                .roll_back = roll_back,
                                .write = write_snapshot,
                                .finish = finish,
                                .close = close_snapshots};
