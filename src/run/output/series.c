/* series.rows and series.csv */
#include "run/output/series.h"

#include "io/formats/ahead.h"
#include "platform/base/ranks.h"
#include "run/migration/migration.h"
#include "solver/flow/diagnostics.h"

#include <inttypes.h>
#include <stdlib.h>

_Static_assert(MAX_MEANS + 3 * MAX_LISTED <= MAX_COLUMNS, "raise MAX_QUANTITIES");

static bool keeps_series(const Outputs *outputs)
{
    return rank_of(outputs->comm) == 0;
}

/* A checkpoint that followed a failed row names no step. */
static int64_t last_step(const Outputs *outputs)
{
    const Written *written = &outputs->written[0]; /* the series is the first writer */
    if (written->records == 0)
        return -1;
    return written->last_step >= 0 ? written->last_step : outputs->flow->now.steps - 1;
}

static Series series_in(const Directory *directory, Log log)
{
    return (Series){.path = directory_file(directory, SERIES_FILE),
                    .journal_path = directory_file(directory, SERIES_JOURNAL),
                    .log = log};
}

void series_restore(const Directory *directory, Log log)
{
    Series series = series_in(directory, log);
    journal_list(series.journal_path.text, &series.columns);
    if (series.columns.count > TIME_COLUMN && series_open(&series, INT64_MAX, false) != OK)
        log_line(log, "warning: %s", failure_message());
    series_close(&series);
}

static Bytes bytes(const Case *settings, DeviceKind device, int ranks)
{
    (void)device, (void)ranks;
    return (Bytes){.host = columns_bytes(&settings->output.quantities, &settings->flow.grid)};
}

void series_columns(const Case *settings, Sample *columns)
{
    *columns = (Sample){0};
    NamedMeans means;
    flow_list_means(&settings->flow, &means);
    for (int i = 0; i < means.count; i++)
        sample_add(columns, means.names[i], "", (Shape){0});
    columns_list(&settings->output.quantities, columns);
}

static Status prepare(Outputs *outputs)
{
    outputs->series = series_in(outputs->directory, outputs->log);
    series_columns(outputs->settings, &outputs->series.columns);
    outputs->columns = calloc(1, sizeof *outputs->columns);
    return agree(outputs->comm,
                 outputs->columns ? OK : FAIL(FAILED, "out of host memory for the series"));
}

Status series_migrate(Outputs *outputs)
{
    const Series *series = &outputs->series;
    return agree(outputs->comm,
                 keeps_series(outputs)
                     ? migrate_directory(outputs->directory->path.text, series->journal_path.text,
                                         &series->columns, last_step(outputs), outputs->log)
                     : OK);
}

static bool will_grow(const Outputs *outputs)
{
    return outputs->settings->output.series_every != NEVER;
}

static Status roll_back(Outputs *outputs, int writer)
{
    int64_t *rows = &outputs->written[writer].records;
    Series *series = &outputs->series;
    TRY(agree(outputs->comm, keeps_series(outputs)
                                 ? series_open(series, last_step(outputs), will_grow(outputs))
                                 : OK));
    if (series->journal.rows < *rows)
        log_line(outputs->log, "warning: %s has lost %" PRId64 " of its %" PRId64 " rows",
                 series->journal_path.text, *rows - series->journal.rows, *rows);
    *rows = series->journal.rows;
    MPI_Bcast(rows, 1, MPI_INT64_T, 0, outputs->comm);
    return OK;
}

/* To save a collective call, a failure waits for the vote at the step's end. */
static Status write_row(Outputs *outputs, int writer)
{
    (void)writer;
    Series *series = &outputs->series;
    const NamedMeans *means = &outputs->flow->diagnostics.means;
    double row[MAX_COLUMNS];
    memcpy(row, means->values, means->count * sizeof *row);
    TRY(columns_measure(outputs->columns, outputs->flow, &outputs->settings->output.quantities,
                        &series->columns, row));
    if (keeps_series(outputs))
        series_append(series, row);
    return OK;
}

void series_report(const Outputs *outputs, Report *report)
{
    const Series *series = &outputs->series;
    if (series->journal.rows == 0 || series->row[STEP_COLUMN] != (double)outputs->flow->now.steps)
        return;
    Sample own = {0};
    columns_list(&outputs->settings->output.quantities, &own);
    for (const Quantity *column = own.quantities; column < own.quantities + own.count; column++)
        report_number(report, column->name, *sample_values(&series->columns, column->name, ""));
}

static Status sync_rows(Outputs *outputs)
{
    return agree(outputs->comm, series_sync(&outputs->series));
}

static Status finish(Outputs *outputs, int writer)
{
    (void)writer;
    TRY(agree(outputs->comm, series_finish(&outputs->series)));
    return agree(outputs->comm,
                 keeps_series(outputs) && will_grow(outputs)
                     ? ahead_remove(outputs->series.path.text, outputs->flow->now.time)
                     : OK);
}

static void close_series(Outputs *outputs)
{
    series_close(&outputs->series);
    free(outputs->columns);
}

const Writer series_writer = {.name = "series",
                              .every = offsetof(Case, output.series_every),
                              .bytes = bytes,
                              .prepare = prepare,
                              .roll_back = roll_back,
                              .write = write_row,
                              .sync = sync_rows,
                              .finish = finish,
                              .close = close_series};
