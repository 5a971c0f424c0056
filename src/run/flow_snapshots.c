/* fields/NNNNNN.h5 and fields.xdmf */
#include "base/ranks.h"
#include "io/output.h"
#include "io/xdmf.h"
#include "run/flow_run.h"

#include <string.h>

typedef struct {
    const FlowRun *run;
    Output *output;
    const FieldGroup *group; /* the one on its way through physical space */
} Snapshot;

static Status write_batch(void *context, const Batch *batch)
{
    const Snapshot *snapshot = context;
    const Flow *flow = snapshot->run->flow;
    const Precision precision = flow->settings.precision;
    for (int i = 0; i < snapshot->group->count; i++) {
        const size_t offset = i * batch->field_stride * real_bytes(precision);
        const Part part = {.device = flow->device,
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
    const Case *settings = snapshot->run->settings;
    const Array array =
        array_on_grid(&settings->flow.grid, REAL_VALUES, fields_precision(settings));
    for (int i = 0; i < group->count; i++)
        TRY(output_define(snapshot->output, group->names[i], &array));
    snapshot->group = group;
    const Visit visit = {.from = group->modes,
                         .from_count = group->count,
                         .visitor = write_batch,
                         .context = snapshot};
    return pipeline_visit(snapshot->run->flow->pipeline, &visit);
}

static Status write_fields(const FlowRun *run, Output *output)
{
    TRY(output_number(output, "time", run->flow->time));
    TRY(each_field_group(run->flow, run->settings->output.fields_extra, write_group,
                         &(Snapshot){.run = run, .output = output}));
    return output_require_finite(output);
}

static Status describe(const FlowRun *run, int64_t number)
{
    const FilePath path = directory_numbered(&run->directory, FIELDS_FOLDER, number);
    const char *name = path.text + strlen(run->directory.path.text) + 1;
    return xdmf_append(directory_file(&run->directory, XDMF_FILE).text, &run->settings->flow.grid,
                       path.text, name);
}

/* Leaves out the snapshots that a user has since moved away or spoiled. */
static Status describe_anew(const FlowRun *run, int64_t count)
{
    TRY(make_directories(directory_file(&run->directory, FIELDS_FOLDER).text));
    TRY(xdmf_create(directory_file(&run->directory, XDMF_FILE).text));
    for (int64_t number = 0; number < count; number++)
        if (describe(run, number) == FAILED)
            return FAILED;
    return OK;
}

static Status roll_back(FlowRun *run, int64_t *count)
{
    if (run->settings->output.fields_every == NEVER && *count == 0)
        return OK;
    MPI_Comm comm = run->run->comm;
    TRY(agree(comm, rank_of(comm) == 0 ? describe_anew(run, *count) : OK));
    return directory_remove_numbered(&run->directory, FIELDS_FOLDER, *count);
}

static Status write_snapshot(FlowRun *run, int64_t number)
{
    MPI_Comm comm = run->run->comm;
    const FilePath path = directory_numbered(&run->directory, FIELDS_FOLDER, number);
    Output *output = NULL;
    Status status = output_create(comm, path.text, "snapshot", run->case_text, &output);
    if (status == OK)
        status = write_fields(run, output);
    TRY(output_close(output, status, NULL));
    return agree(comm, rank_of(comm) == 0 ? describe(run, number) : OK);
}

const Writer snapshot_writer = {"fields", offsetof(Case, output.fields_every), roll_back,
                                write_snapshot, NULL};
