#include "run/output/averages.h"

#include "run/output/coordinates.h"

void list_averages(Outputs *outputs, CheckpointContents *contents)
{
    Averages *averages = &outputs->averages;
    const Array mean = array_on_grid(&outputs->settings->flow.grid, REAL_VALUES, DOUBLE);
    const Array period = {REAL_VALUES, DOUBLE, 1, {sizeof(Period) / sizeof(double)}};
    for (int i = 0; averages->names && i < averages->names->count; i++) {
        const char *name = averages->names->at[i];
        contents_add_rows(contents, file_path(AVERAGES_GROUP "means/%s", name).text, mean,
                          averages->means[i]);
        contents_add_list(contents, file_path(AVERAGES_GROUP "periods/%s", name).text,
                          AVERAGES_GROUP "entry", period, &averages->periods[i]);
    }
}

static Status write_contents(const Outputs *outputs, Output *output)
{
    const Averages *averages = &outputs->averages;
    const FlowSettings *flow = &outputs->settings->flow;
    const Lattice lattice = lattice_of(&flow->grid);
    const Array array = lattice_array(&lattice, DOUBLE);
    Coordinates coordinates;
    TRY(lattice_write(output, &lattice));
    TRY(write_coordinates(output, "", &lattice, -1, &flow->physics, &coordinates));
    double time = 0;
    for (int i = 0; i < averages->names->count; i++) {
        const char *name = averages->names->at[i];
        const Period *period = &averages->periods[i];
        if (period->samples == 0)
            continue;
        TRY(output_define(output, name, &array));
        TRY(output_label(output, name, coordinates.axes));
        TRY(output_write(output, name, DOUBLE, &averages->means[i]));
        TRY(output_number_of(output, name, "samples", period->samples));
        TRY(output_number_of(output, name, "first_time", period->first_time));
        TRY(output_number_of(output, name, "last_time", period->last_time));
        time = period->last_time;
    }
    return output_number(output, "time", time);
}

Status save_averages(Outputs *outputs)
{
    double samples = 0;
    for (int i = 0; i < MAX_LISTED; i++)
        samples += outputs->averages.periods[i].samples;
    if (samples == outputs->saved_samples)
        return OK;
    const FilePath path = directory_file(outputs->directory, AVERAGES_FILE);
    Output *output = NULL;
    Status status =
        output_create(outputs->comm, path.text, "averages", outputs->case_text, &output);
    if (status == OK) {
        output_keep_additions(output, path.text, edited_path(path.text).text, outputs->log);
        status = write_contents(outputs, output);
    }
    TRY(output_close(output, status, NULL));
    outputs->saved_samples = samples;
    return OK;
}
