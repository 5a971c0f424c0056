#include "run/output/file_series.h"

#include "io/formats/view.h"
#include "io/formats/xdmf.h"
#include "platform/base/clock.h"
#include "platform/base/ranks.h"

#include <stdlib.h>

/* It leaves out a file that a user has since moved away or spoiled. */
static void describe(const FileSeries *series, const Outputs *outputs, int64_t number,
                     FILE *entries)
{
    Input *input = NULL;
    if (input_open(directory_numbered(outputs->directory, series->folder, number).text, &input) ==
        OK)
        series->describe(entries, input, numbered_path(series->folder, number).text, outputs);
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

/* Adds the files from `first` on, or all of them if the XDMF file cannot be added to. */
static Status update_xdmf(Outputs *outputs, int writer, int64_t first, int64_t count)
{
    const FileSeries *series = outputs->files[writer];
    if (!series->xdmf || rank_of(outputs->comm) != 0)
        return OK;
    const FilePath path = directory_file(outputs->directory, series->xdmf);
    uint64_t *hash = &outputs->xdmf_hashes[writer];
    if (count == 0)
        return view_remove(path.text, outputs->log);
    char *text = first > 0 ? entries_from(series, outputs, first, count) : NULL;
    const bool appended = text && xdmf_append(path.text, text, hash);
    free(text);
    if (appended)
        return OK;
    text = entries_from(series, outputs, 0, count);
    const Status status =
        text ? xdmf_create(path.text, text, outputs->log, hash) : cannot_write(path.text);
    free(text);
    return status;
}

static Status move_ahead(const FileSeries *series, const Outputs *outputs, int64_t first)
{
    const FilePath folder = directory_file(outputs->directory, series->folder);
    return rank_of(outputs->comm) == 0 ? move_numbered_ahead(folder.text, first, outputs->log) : OK;
}

static bool is_of_another_time(const char *path, double time)
{
    Input *input = NULL;
    double stored = 0;
    const bool is_other = input_open(path, &input) == OK && input_number(input, "time", &stored) &&
                          !same_time(stored, time);
    input_close(input);
    return is_other;
}

static Status fill_file(const FileSeries *series, const Outputs *outputs, const char *path,
                        Output *output)
{
    const FilePath kept = file_path("%s/%s-%s.edited.h5", outputs->directory->path.text,
                                    series->folder, file_name(path).stem);
    output_keep_additions(output, path, kept.text, outputs->log);
    output_require_finite(output);
    if (series->in_background)
        TRY(output_use_spool(output, outputs->spool));
    TRY(output_number(output, "time", outputs->flow->now.time));
    TRY(series->fill(outputs, output));
    return OK;
}

static Status announce(Outputs *outputs, int writer, int64_t number)
{
    return agree(outputs->comm, update_xdmf(outputs, writer, number, number + 1));
}

Status file_series_write(Outputs *outputs, int writer)
{
    const FileSeries *series = outputs->files[writer];
    const int64_t number = outputs->written[writer].records;
    MPI_Comm comm = outputs->comm;
    const double began = clock_seconds();
    TRY(directory_make_folder(outputs->directory, series->folder));
    const FilePath path = directory_numbered(outputs->directory, series->folder, number);
    const bool is_taken =
        rank_of(comm) == 0 && is_of_another_time(path.text, outputs->flow->now.time);
    TRY(agree(comm, is_taken ? move_ahead(series, outputs, number) : OK));
    Output *output = NULL;
    Status status = output_create(comm, path.text, series->content, outputs->case_text, &output);
    if (status == OK)
        status = fill_file(series, outputs, path.text, output);
    if (status == OK && series->in_background)
        status = output_flush(output);
    if (status == OK && series->in_background) {
        outputs->snapshot = (Pending){output, began, outputs->snapshot.longest, writer, announce};
        return OK;
    }
    TRY(output_close(output, status, NULL));
    return announce(outputs, writer, number);
}

Status file_series_roll_back(Outputs *outputs, int writer)
{
    return agree(outputs->comm, update_xdmf(outputs, writer, 0, outputs->written[writer].records));
}

/* A finished run's last file is of its end. */
Status file_series_finish(Outputs *outputs, int writer)
{
    const int64_t count = outputs->written[writer].records;
    if (outputs->flow->now.time >= outputs->settings->time.end)
        TRY(agree(outputs->comm, move_ahead(outputs->files[writer], outputs, count)));
    return agree(outputs->comm, update_xdmf(outputs, writer, count, count));
}
