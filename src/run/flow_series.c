/* series.csv */
#include "base/ranks.h"
#include "run/flow_run.h"

#include <inttypes.h>

typedef struct {
    int count;
    const char *names[MAX_COLUMNS];
    double values[MAX_COLUMNS];
} Columns;

static void add(Columns *columns, const char *name, double value)
{
    columns->names[columns->count] = name;
    columns->values[columns->count++] = value;
}

/* The table of columns. Which there are may depend on the case, but not on the state. */
static void list_columns(const FlowRun *run, Columns *columns)
{
    const Means *means = &run->means;
    columns->count = 0;
    add(columns, "step", (double)run->flow->steps);
    add(columns, "time", run->flow->time);
    add(columns, "energy", means->energy);
    add(columns, "enstrophy", means->enstrophy);
    add(columns, "dissipation", means->dissipation);
    add(columns, "helicity", means->helicity);
    add(columns, "time_step", run->flow->last_step);
    add(columns, "cfl", run->flow->last_cfl);
}

static bool keeps_series(const FlowRun *run)
{
    return rank_of(run->run->comm) == 0;
}

static Status roll_back(FlowRun *run, int64_t *rows)
{
    if (run->settings->output.series_every == NEVER && *rows == 0)
        return OK;
    Columns columns;
    list_columns(run, &columns);
    const FilePath path = directory_file(&run->directory, SERIES_FILE);
    Status status = OK;
    if (keeps_series(run))
        status = series_open(path.text, columns.names, columns.count, *rows, &run->series);
    TRY(agree(run->run->comm, status));
    if (run->series.rows < *rows)
        run_say(run->run, "warning: %s has lost %" PRId64 " of its %" PRId64 " rows", path.text,
                *rows - run->series.rows, *rows);
    *rows = run->series.rows;
    MPI_Bcast(rows, 1, MPI_INT64_T, 0, run->run->comm);
    return OK;
}

/* To save a collective call, a failure waits for the vote at the step's end. */
static Status write_row(FlowRun *run, int64_t number)
{
    (void)number;
    if (keeps_series(run)) {
        Columns columns;
        list_columns(run, &columns);
        series_append(&run->series, columns.values);
    }
    return OK;
}

static Status sync_rows(FlowRun *run)
{
    return agree(run->run->comm, series_sync(&run->series));
}

const Writer series_writer = {"series", offsetof(Case, output.series_every), roll_back, write_row,
                              sync_rows};
