#include "output/file_series.h"

#include "base/ranks.h"
#include "formats/xdmf.h"

#include <stdlib.h>

/* It leaves out a file that a user has since moved away or spoiled. */
static void describe(const FileSeries *series, const Outputs *outputs, int64_t number,
                     FILE *entries)
{
    Input *input = NULL;
    if (input_open(directory_numbered(outputs->directory, series->folder, number).text, &input) ==
        OK)
        series->describe(entries, input, numbered_path(series->folder, number).text,
                         &outputs->settings->flow.grid);
    input_close(input);
}

/* NULL if there is no memory. Free it. */
static char *entries_from(const FileSeries *series, const Outputs *outputs, int64_t first,
                          int64_t count)
{
    char *text = NULL;
    size_t size = 0;
    FILE *entries = open_memstream(&text, &size);
    if (!entries)
        return NULL;
    for (int64_t number = first; number < count; number++)
        describe(series, outputs, number, entries);
    if (fclose(entries) == 0)
        return text;
    free(text);
    return NULL;
}

/* Adds the files from `first` on, or all of them if the XDMF file is not as it was left. */
static Status update_xdmf(const FileSeries *series, const Outputs *outputs, int64_t first,
                          int64_t count)
{
    const FilePath path = directory_file(outputs->directory, series->xdmf);
    if (count == 0)
        return remove_file(path.text);
    char *text = first > 0 ? entries_from(series, outputs, first, count) : NULL;
    const bool appended = text && xdmf_append(path.text, text);
    free(text);
    if (appended)
        return OK;
    text = entries_from(series, outputs, 0, count);
    const Status status = text ? xdmf_create(path.text, text) : cannot_write(path.text);
    free(text);
    return status;
}

static Status share_update(const FileSeries *series, const Outputs *outputs, int64_t first,
                           int64_t count)
{
    MPI_Comm comm = outputs->comm;
    return agree(comm, rank_of(comm) == 0 ? update_xdmf(series, outputs, first, count) : OK);
}

Status file_series_create(const FileSeries *series, const Outputs *outputs, int64_t number,
                          Output **output)
{
    *output = NULL;
    TRY(directory_make_folder(outputs->directory, series->folder));
    const FilePath path = directory_numbered(outputs->directory, series->folder, number);
    TRY(output_create(outputs->comm, path.text, series->content, outputs->case_text, output));
    return output_number(*output, "time", outputs->solver->now->time);
}

Status file_series_close(const FileSeries *series, const Outputs *outputs, int64_t number,
                         Output *output, Status status)
{
    TRY(output_close(output, status == OK ? output_require_finite(output) : status, NULL));
    return share_update(series, outputs, number, number + 1);
}

Status file_series_roll_back(const FileSeries *series, const Outputs *outputs, int64_t count)
{
    TRY(share_update(series, outputs, 0, count));
    return directory_remove_numbered(outputs->directory, series->folder, count);
}

Status file_series_finish(const FileSeries *series, const Outputs *outputs, int64_t count)
{
    return share_update(series, outputs, count, count);
}
