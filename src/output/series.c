/* series.csv */
#include "base/ranks.h"
#include "output/writer.h"

#include <inttypes.h>

static bool keeps_series(const Outputs *outputs)
{
    return rank_of(outputs->comm) == 0;
}

static bool is_wanted(const Outputs *outputs, int64_t rows)
{
    return outputs->settings->output.series_every != NEVER || rows > 0;
}

static Status load(Outputs *outputs, const Written *written)
{
    NamedMeans means;
    outputs->solver->ops->list_means(outputs->solver, &means);
    const char *names[MAX_COLUMNS];
    for (int i = 0; i < means.count; i++)
        names[i] = means.names[i];
    /* A checkpoint that followed a failed row names no step. */
    const int64_t last_step =
        written->last_step >= 0 ? written->last_step : outputs->solver->now->steps - 1;
    const Status status = series_load(directory_file(outputs->directory, SERIES_FILE).text,
                                      (ColumnNames){means.count, names}, written->records,
                                      last_step, outputs->log, &outputs->series);
    if (status != BAD_INPUT)
        return status;
    return FAIL(BAD_INPUT, "%s. Correct it, or move it away to go on without its rows.",
                failure_message());
}

static Status prepare(Outputs *outputs, const Written *written)
{
    const bool loads = keeps_series(outputs) && is_wanted(outputs, written->records);
    return agree(outputs->comm, loads ? load(outputs, written) : OK);
}

static Status open_series(Outputs *outputs, int64_t rows)
{
    Series *series = &outputs->series;
    if (!is_wanted(outputs, rows))
        return remove_file(directory_file(outputs->directory, SERIES_FILE).text);
    TRY(series_open(series));
    if (series->contents.rows < rows)
        log_line(outputs->log, "warning: %s has lost %" PRId64 " of its %" PRId64 " rows",
                 series->path.text, rows - series->contents.rows, rows);
    for (int i = 0; i < series->count; i++)
        if (!series->contents.has[i])
            log_line(outputs->log, "note: %s has no column %s, and goes on without it",
                     series->path.text, series->names[i]);
    return OK;
}

static Status roll_back(Outputs *outputs, int64_t *rows)
{
    TRY(agree(outputs->comm, keeps_series(outputs) ? open_series(outputs, *rows) : OK));
    *rows = outputs->series.contents.rows;
    MPI_Bcast(rows, 1, MPI_INT64_T, 0, outputs->comm);
    return OK;
}

/* To save a collective call, a failure waits for the vote at the step's end. */
static Status write_row(Outputs *outputs, int64_t number)
{
    (void)number;
    if (keeps_series(outputs)) {
        NamedMeans means;
        outputs->solver->ops->list_means(outputs->solver, &means);
        series_append(&outputs->series, means.values);
    }
    return OK;
}

static Status sync_rows(Outputs *outputs)
{
    return agree(outputs->comm, series_sync(&outputs->series));
}

static Status finish(Outputs *outputs)
{
    return agree(outputs->comm, series_finish(&outputs->series));
}

static void close_series(Outputs *outputs)
{
    series_close(&outputs->series);
}

const Writer series_writer = {.name = "series",
                              .every = offsetof(Case, output.series_every),
                              .prepare = prepare,
                              .roll_back = roll_back,
                              .write = write_row,
                              .sync = sync_rows,
                              .finish = finish,
                              .close = close_series};
