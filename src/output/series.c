/* series.csv */
#include "base/ranks.h"
#include "output/writer.h"

#include <inttypes.h>

static bool keeps_series(const Outputs *outputs)
{
    return rank_of(outputs->comm) == 0;
}

static Status roll_back(Outputs *outputs, int64_t *rows)
{
    if (outputs->settings->output.series_every == NEVER && *rows == 0)
        return OK;
    NamedMeans means;
    outputs->solver->ops->list_means(outputs->solver, &means);
    const char *names[MAX_COLUMNS];
    for (int i = 0; i < means.count; i++)
        names[i] = means.names[i];
    const FilePath path = directory_file(outputs->directory, SERIES_FILE);
    Status status = OK;
    if (keeps_series(outputs))
        status = series_open(path.text, names, means.count, *rows, &outputs->series);
    TRY(agree(outputs->comm, status));
    if (outputs->series.rows < *rows)
        log_line(outputs->log, "warning: %s has lost %" PRId64 " of its %" PRId64 " rows",
                 path.text, *rows - outputs->series.rows, *rows);
    *rows = outputs->series.rows;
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

static void close_series(Outputs *outputs)
{
    series_close(&outputs->series);
}

const Writer series_writer = {.name = "series",
                              .every = offsetof(Case, output.series_every),
                              .roll_back = roll_back,
                              .write = write_row,
                              .sync = sync_rows,
                              .close = close_series};
