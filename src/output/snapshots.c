/* fields/NNNNNN.h5 and fields.xdmf */
#include "base/ranks.h"
#include "formats/xdmf.h"
#include "hdf/output.h"
#include "output/writer.h"

#include <string.h>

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

static Status describe(const Outputs *outputs, int64_t number)
{
    const FilePath path = directory_numbered(outputs->directory, FIELDS_FOLDER, number);
    const char *name = path.text + strlen(outputs->directory->path.text) + 1;
    return xdmf_append(directory_file(outputs->directory, XDMF_FILE).text,
                       &outputs->settings->flow.grid, path.text, name);
}

/* Leaves out the snapshots that a user has since moved away or spoiled. */
static Status describe_anew(const Outputs *outputs, int64_t count)
{
    TRY(make_directories(directory_file(outputs->directory, FIELDS_FOLDER).text));
    TRY(xdmf_create(directory_file(outputs->directory, XDMF_FILE).text));
    for (int64_t number = 0; number < count; number++)
        if (describe(outputs, number) == FAILED)
            return FAILED;
    return OK;
}

static Status roll_back(Outputs *outputs, int64_t *count)
{
    if (outputs->settings->output.fields_every == NEVER && *count == 0)
        return OK;
    MPI_Comm comm = outputs->comm;
    TRY(agree(comm, rank_of(comm) == 0 ? describe_anew(outputs, *count) : OK));
    return directory_remove_numbered(outputs->directory, FIELDS_FOLDER, *count);
}

static Status write_snapshot(Outputs *outputs, int64_t number)
{
    MPI_Comm comm = outputs->comm;
    const FilePath path = directory_numbered(outputs->directory, FIELDS_FOLDER, number);
    Output *output = NULL;
    Status status = output_create(comm, path.text, "snapshot", outputs->case_text, &output);
    if (status == OK)
        status = write_fields(outputs, output);
    TRY(output_close(output, status, NULL));
    return agree(comm, rank_of(comm) == 0 ? describe(outputs, number) : OK);
}

const Writer snapshot_writer = {.name = "fields",
                                .every = offsetof(Case, output.fields_every),
                                .roll_back = roll_back,
                                .write = write_snapshot};
