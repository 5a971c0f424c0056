/* fields/NNNNNN.h5 and fields.xdmf */
#include "base/ranks.h"
#include "formats/xdmf.h"
#include "hdf/output.h"
#include "output/writer.h"

#include <stdlib.h>

typedef struct {
    const Outputs *outputs;
    Output *output;
    const FieldGroup *group; /* the one on its way through physical space */
} Snapshot;

static Status write_batch(void *context, const Batch *batch)
{
    const Snapshot *snapshot = context;
    const Solver *solver = snapshot->outputs->solver;
    const Precision precision = solver->settings->flow.precision;
    for (int i = 0; i < snapshot->group->count; i++) {
        const size_t offset = i * batch->field_stride * real_bytes(precision);
        const Part part = {.device = solver->device,
                           .values = (char *)batch->values + offset,
                           .first = batch->planes.first,
                           .count = batch->planes.count};
        TRY(output_write(snapshot->output, snapshot->group->names[i], precision, &part));
    }
    return OK;
}

static Status write_group(void *context, const FieldGroup *group)
{
    Snapshot *snapshot = context;
    const Case *settings = snapshot->outputs->settings;
    const Array array =
        array_on_grid(&settings->flow.grid, REAL_VALUES, fields_precision(settings));
    for (int i = 0; i < group->count; i++)
        TRY(output_define(snapshot->output, group->names[i], &array));
    snapshot->group = group;
    Solver *solver = snapshot->outputs->solver;
    return solver->ops->visit_fields(solver, group, write_batch, snapshot);
}

static Status write_fields(const Outputs *outputs, Output *output)
{
    TRY(output_number(output, "time", outputs->solver->now->time));
    TRY(outputs->solver->ops->each_field_group(outputs->solver,
                                               outputs->settings->output.fields_extra, write_group,
                                               &(Snapshot){.outputs = outputs, .output = output}));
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
                                .roll_back = roll_back,
                                .write = write_snapshot,
                                .finish = finish};
