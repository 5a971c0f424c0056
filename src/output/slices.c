/* slices/NNNNNN.h5 */
#include "output/slice_planes.h"
#include "output/writer.h"

static size_t host_bytes(const Case *settings)
{
    const FlowSettings *flow = &settings->flow;
    return MAX_VISITED * slice_points(&flow->grid) * real_bytes(flow->precision);
}

typedef struct {
    const Outputs *outputs;
    Output *output;
} Slicing;

static Status write_group(void *context, const FieldGroup *group)
{
    const Slicing *slicing = context;
    const Outputs *outputs = slicing->outputs;
    return slices_write(outputs->solver, group, fields_precision(outputs->settings),
                        slicing->output);
}

static Status write_contents(const Outputs *outputs, Output *output)
{
    TRY(output_number(output, "time", outputs->solver->now->time));
    for (int axis = X; axis <= Z; axis++)
        TRY(output_number(output, file_path("length_%c", 'x' + axis).text,
                          outputs->settings->flow.grid.length[axis]));
    TRY(outputs->solver->ops->each_field_group(outputs->solver, slices_extras(outputs->settings),
                                               write_group, &(Slicing){outputs, output}));
    return output_require_finite(output);
}

static Status roll_back(Outputs *outputs, int64_t *count)
{
    return directory_remove_numbered(outputs->directory, SLICES_FOLDER, *count);
}

static Status write_slices(Outputs *outputs, int64_t number)
{
    TRY(directory_make_folder(outputs->directory, SLICES_FOLDER));
    const FilePath path = directory_numbered(outputs->directory, SLICES_FOLDER, number);
    Output *output = NULL;
    Status status = output_create(outputs->comm, path.text, "slices", outputs->case_text, &output);
    if (status == OK)
        status = write_contents(outputs, output);
    return output_close(output, status, NULL);
}

const Writer slices_writer = {.name = "slices",
                              .every = offsetof(Case, output.slices_every),
                              .host_bytes = host_bytes,
                              .roll_back = roll_back,
                              .write = write_slices};
