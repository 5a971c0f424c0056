/* slices/NNNNNN.h5 */
#include "base/ranks.h"
#include "io/slices.h"
#include "run/flow_run.h"

Bytes slices_output_bytes(const Case *settings)
{
    const FlowSettings *flow = &settings->flow;
    const size_t bytes = MAX_VISITED * slice_points(&flow->grid) * real_bytes(flow->precision);
    return (Bytes){.host = settings->output.slices_every == NEVER ? 0 : bytes};
}

typedef struct {
    const FlowRun *run;
    Output *output;
} Slicing;

static Status write_group(void *context, const FieldGroup *group)
{
    const Slicing *slicing = context;
    const FlowRun *run = slicing->run;
    return slices_write(run->flow, group, fields_precision(run->settings), slicing->output);
}

static Status write_contents(const FlowRun *run, Output *output)
{
    TRY(output_number(output, "time", run->flow->time));
    for (int axis = X; axis <= Z; axis++)
        TRY(output_number(output, file_path("length_%c", 'x' + axis).text,
                          run->settings->flow.grid.length[axis]));
    TRY(each_field_group(run->flow, slices_extras(run->settings), write_group,
                         &(Slicing){run, output}));
    return output_require_finite(output);
}

static Status roll_back(FlowRun *run, int64_t *count)
{
    if (run->settings->output.slices_every == NEVER)
        return OK;
    MPI_Comm comm = run->run->comm;
    const FilePath folder = directory_file(&run->directory, SLICES_FOLDER);
    TRY(agree(comm, rank_of(comm) == 0 ? make_directories(folder.text) : OK));
    return directory_remove_numbered(&run->directory, SLICES_FOLDER, *count);
}

static Status write_slices(FlowRun *run, int64_t number)
{
    const FilePath path = directory_numbered(&run->directory, SLICES_FOLDER, number);
    Output *output = NULL;
    Status status = output_create(run->run->comm, path.text, "slices", run->case_text, &output);
    if (status == OK)
        status = write_contents(run, output);
    return output_close(output, status, NULL);
}

const Writer slices_writer = {"slices", offsetof(Case, output.slices_every), roll_back,
                              write_slices, NULL};
