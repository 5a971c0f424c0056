#include "io/formats/history.h"

#include "io/formats/ahead.h"
#include "io/hdf/input.h"
#include "io/hdf/output.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { SAVED_PER_WAITING = 4 };

size_t history_bytes(const Sample *sample)
{
    return MAX(piece_bytes, sample->width * sizeof(double));
}

static Array array_of(const Quantity *quantity, int64_t samples)
{
    Array array = {.kind = REAL_VALUES, .precision = DOUBLE};
    if (!quantity->is_axis)
        array.n[array.axes++] = samples;
    for (int axis = 0; axis < QUANTITY_AXES && quantity->shape.n[axis] > 0; axis++)
        array.n[array.axes++] = quantity->shape.n[axis];
    return array;
}

/* What a save joins: the first samples of the old file, and a stretch of the journal. */
typedef struct {
    History *history;
    Input *old; /* NULL if there is none */
    int64_t in_old, kept;
    int64_t skipped, added;
    double last; /* the time of the last sample, as a launch begins */
} Merge;

static Status open_old(History *history, Merge *merge)
{
    *merge = (Merge){.history = history};
    const Status opened = input_open(history->path.text, &merge->old);
    if (opened != OK)
        return file_exists(history->path.text) ? opened : OK;
    Array times;
    TRY(input_array(merge->old, "time", &times));
    merge->in_old = merge->kept = times.n[0];
    return OK;
}

/* A user may have deleted a dataset, or have one of their own under its name. */
static bool old_has(const Merge *merge, const Quantity *quantity)
{
    return merge->old && input_checksum(merge->old, quantity->name, &(uint64_t){0});
}

/* Values that the old file lacks are NaN. */
static Status read_old(const Merge *merge, const Quantity *quantity, const Part *part,
                       int64_t values)
{
    const Array array = array_of(quantity, merge->in_old);
    if (old_has(merge, quantity))
        return input_read(merge->old, quantity->name, &array, part);
    for (int64_t i = 0; i < values; i++)
        ((double *)part->values)[i] = NAN;
    return OK;
}

static Status read_samples(const Merge *merge, int number, const Part *part)
{
    const History *history = merge->history;
    const Quantity *quantity = &history->sample->quantities[number];
    if (part->first < merge->kept)
        return read_old(merge, quantity, part, part->count * quantity->size);
    for (int64_t i = 0; i < part->count; i++)
        TRY(journal_read(&history->journal, history->sample, number,
                         merge->skipped + part->first - merge->kept + i,
                         (double *)part->values + i * quantity->size));
    return OK;
}

static Status copy_samples(const Merge *merge, int number, int64_t depth, double *buffer,
                           Output *output)
{
    const Quantity *quantity = &merge->history->sample->quantities[number];
    const int64_t total = merge->kept + merge->added;
    const Array array = array_of(quantity, total);
    TRY(output_define(output, quantity->name, &array));
    for (Part part = {.values = buffer}; part.first < total; part.first += part.count) {
        part.count = MIN(depth, (part.first < merge->kept ? merge->kept : total) - part.first);
        TRY(read_samples(merge, number, &part));
        TRY(output_write(output, quantity->name, DOUBLE, &part));
    }
    const char *axes[1 + QUANTITY_AXES] = {"time"};
    for (int axis = 0; axis < QUANTITY_AXES; axis++)
        axes[1 + axis] = quantity->axes.names[axis];
    return output_label(output, quantity->name, axes);
}

static Status copy_axis(const Merge *merge, int number, double *buffer, Output *output)
{
    const History *history = merge->history;
    const Quantity *axis = &history->sample->quantities[number];
    const Array array = array_of(axis, 0);
    const Part all = whole_array(&array, buffer);
    TRY(merge->added == 0 || history->journal.places[number] < 0
            ? read_old(merge, axis, &all, axis->size)
            : journal_read(&history->journal, history->sample, number, merge->skipped, buffer));
    return output_axis(output, axis->name, axis->size, buffer);
}

static Status write_quantity(const Merge *merge, int number, Output *output)
{
    const Quantity *quantity = &merge->history->sample->quantities[number];
    const int64_t fitting = (int64_t)(piece_bytes / sizeof(double)) / quantity->size;
    const int64_t depth = MAX(MIN(fitting, merge->kept + merge->added), 1);
    double *buffer = malloc(depth * quantity->size * sizeof *buffer);
    if (!buffer)
        return FAIL(FAILED, "out of host memory for %s", merge->history->path.text);
    const Status status = quantity->is_axis ? copy_axis(merge, number, buffer, output)
                                            : copy_samples(merge, number, depth, buffer, output);
    free(buffer);
    return status;
}

static Status rewrite(const Merge *merge, const char *path, bool supersedes)
{
    const History *history = merge->history;
    Output *output = NULL;
    Status status = output_create(MPI_COMM_SELF, path, "statistics", history->case_text, &output);
    if (status == OK && supersedes)
        output_keep_additions(output, history->path.text, edited_path(history->path.text).text,
                              history->log);
    for (int i = 0; status == OK && i < history->sample->count; i++)
        status = write_quantity(merge, i, output);
    return output_close(output, status, NULL);
}

/* `expected` counts the samples that it would leave if none had gone missing. */
static Status carry_out(const Merge *merge, int64_t expected)
{
    History *history = merge->history;
    if (merge->kept + merge->added == 0)
        TRY(remove_file(history->path.text));
    else if (merge->kept < merge->in_old || merge->added > 0)
        TRY(rewrite(merge, history->path.text, true));
    history->saved = merge->kept + merge->added;
    if (history->saved < expected)
        log_line(history->log, "warning: %s has lost %" PRId64 " of its %" PRId64 " rows",
                 history->path.text, expected - history->saved, expected);
    return journal_remove(&history->journal);
}

Status history_save(History *history)
{
    if (history->journal.rows == 0 && (history->saved == 0 || file_exists(history->path.text)))
        return OK;
    Merge merge;
    Status status = open_old(history, &merge);
    merge.kept = MIN(history->saved, merge.in_old); /* a user may have moved it away */
    merge.added = history->journal.rows;
    if (status == OK)
        status = carry_out(&merge, history->saved + merge.added);
    input_close(merge.old);
    return status == OK ? OK : FAILED;
}

Status history_append(History *history)
{
    TRY(journal_append(&history->journal, history->sample));
    const bool is_due = history->journal.rows * SAVED_PER_WAITING >= history->saved;
    const Status status = is_due ? history_save(history) : OK;
    if (status != OK && history->journal.rows > 0)
        history->journal.rows--;
    return status;
}

Status history_sync(const History *history)
{
    return journal_sync(&history->journal);
}

/* A save would give damaged values a checksum that fits them. */
static Status verify(const Merge *merge, const Quantity *quantity)
{
    if (!old_has(merge, quantity))
        return OK;
    const Array array = array_of(quantity, merge->in_old);
    Scan scan;
    TRY(input_matches(merge->old, quantity->name, &array, &scan.array));
    TRY(input_scan(MPI_COMM_SELF, merge->old, quantity->name, &scan));
    if (scan.checksum_matches)
        return OK;
    return FAIL(BAD_INPUT, "%s: /%s does not match its checksum", input_path(merge->old),
                quantity->name);
}

static Status choose_from_file(Merge *merge, int64_t count, double time)
{
    const Array times = {REAL_VALUES, DOUBLE, 1, {merge->in_old}};
    for (merge->kept = MIN(count, merge->in_old); merge->kept > 0; merge->kept--) {
        const Part part = {.values = &merge->last, .first = merge->kept - 1, .count = 1};
        TRY(input_read(merge->old, "time", &times, &part));
        if (merge->last <= time)
            return OK;
    }
    merge->last = -INFINITY;
    return OK;
}

/* A kill may have come between a save and the journal's removal. */
static Status choose_from_journal(Merge *merge, int64_t count, double until)
{
    const double after = merge->last;
    const History *history = merge->history;
    int number = 0;
    while (strcmp(history->sample->quantities[number].name, "time") != 0)
        number++;
    for (int64_t row = 0; row < history->journal.rows; row++) {
        double time = 0;
        TRY(journal_read(&history->journal, history->sample, number, row, &time));
        if (time <= after) {
            merge->skipped++;
        } else if (time <= until && merge->kept + merge->added < count) {
            merge->added++;
            merge->last = time;
        }
    }
    return OK;
}

static Status roll_back(Merge *merge, int64_t count, double time)
{
    const Sample *sample = merge->history->sample;
    for (int i = 0; i < sample->count; i++)
        TRY(verify(merge, &sample->quantities[i]));
    Merge all = *merge;
    TRY(choose_from_file(&all, INT64_MAX, INFINITY));
    TRY(choose_from_journal(&all, INT64_MAX, INFINITY));
    TRY(choose_from_file(merge, count, time));
    TRY(choose_from_journal(merge, count, time));
    const int64_t kept = merge->kept + merge->added;
    if (kept < all.kept + all.added) {
        FilePath copy;
        TRY(ahead_begin(merge->history->path.text, all.last, merge->history->log, &copy));
        TRY(rewrite(&all, copy.text, kept == 0));
    }
    return carry_out(merge, count);
}

Status history_open(History *history, int64_t count, double time)
{
    journal_close(&history->journal);
    TRY(journal_open(history->journal_path.text, history->sample, history->log, &history->journal));
    Merge merge;
    Status status = open_old(history, &merge);
    if (status == OK)
        status = roll_back(&merge, count, time);
    input_close(merge.old);
    if (status != OK)
        journal_close(&history->journal); /* its rows are for the next launch to choose from */
    return status;
}

void history_close(History *history)
{
    journal_close(&history->journal);
    *history = (History){0};
}
