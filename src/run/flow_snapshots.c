/* fields/NNNNNN.h5 and fields.xdmf */
#include "base/ranks.h"
#include "io/output.h"
#include "io/xdmf.h"
#include "run/flow_run.h"

#include <string.h>

/* Fields that pass through physical space together. */
typedef struct {
    const Flow *flow;
    Output *output;
    const char *names[MAX_VISITED];
    int count;
} Group;

static Status write_batch(void *context, const Batch *batch)
{
    const Group *group = context;
    const Precision precision = group->flow->settings.precision;
    for (int i = 0; i < group->count; i++) {
        const size_t offset = i * batch->field_stride * real_bytes(precision);
        const Part part = {.device = group->flow->device,
                           .values = (char *)batch->values + offset,
                           .first = batch->planes.first,
                           .count = batch->planes.count};
        TRY(output_write(group->output, group->names[i], precision, &part));
    }
    return OK;
}

/* Writes fields of modes that follow one another on the device. */
static Status write_group(Group *group, const void *modes)
{
    const FlowSettings *settings = &group->flow->settings;
    const Array array = array_on_grid(&settings->grid, REAL_VALUES, settings->precision);
    for (int i = 0; i < group->count; i++)
        TRY(output_define(group->output, group->names[i], &array));
    const Visit visit = {
        .from = modes, .from_count = group->count, .visitor = write_batch, .context = group};
    return pipeline_visit(group->flow->pipeline, &visit);
}

static Status write_fields(const Flow *flow, Output *output)
{
    const Physics *physics = &flow->settings.physics;
    TRY(output_number(output, "time", flow->time));
    for (int first = 0; first < field_count(physics); first += MAX_VISITED) {
        Group group = {flow, output, .count = MIN(MAX_VISITED, field_count(physics) - first)};
        for (int i = 0; i < group.count; i++)
            group.names[i] = field_name(physics, first + i);
        TRY(write_group(&group, flow_field(flow, flow->state, first)));
    }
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
        status = write_fields(run->flow, output);
    TRY(output_close(output, status, NULL));
    return agree(comm, rank_of(comm) == 0 ? describe(run, number) : OK);
}

const Writer snapshot_writer = {"fields", offsetof(Case, output.fields_every), roll_back,
                                write_snapshot, NULL};
