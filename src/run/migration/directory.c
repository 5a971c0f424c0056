/* A directory of format 1. */
#include "io/formats/series.h"
#include "io/formats/view.h"
#include "platform/base/ranks.h"
#include "platform/base/table.h"
#include "run/migration/migration.h"

#include <inttypes.h>
#include <stdlib.h>

#define KEPT_FOLDER "format-1"

static const char *const VIEWS[] = {"case.yaml", "report.yaml", "fields.xdmf", "particles.xdmf"};

// clang-format off
static const char *const PLOTS[] = {
    "series.png", "energy.png", "dissipation.png", "spectrum.png", "flux.png", "pdfs.png",
    "structure.png", "field_spectra.png", "anisotropy.png", "slices.png", "vorticity.png",
    "gpu.png", "toroidal_poloidal.png", "helicity.png", "averages.png", "averages.csv",
    "slices.gif", "trajectories.png", "dispersion.png", "autocorrelation.png", "acceleration.png",
    "particles.png", "probes.png", "profiles.png", "wall_units.png", "wall_spectra.png"};
// clang-format on

FilePath migration_status_path(const char *directory)
{
    const FilePath status = path_in(directory, ".whorl.status");
    return file_exists(status.text) ? status : path_in(directory, "report.yaml");
}

Status migration_list_plots(const char *directory)
{
    if (file_exists(path_in(directory, LEDGER_FILE).text))
        return OK;
    for (int i = 0; i < COUNT_OF(PLOTS); i++)
        if (file_exists(path_in(directory, PLOTS[i]).text))
            TRY(append_line(path_in(directory, PLOT_LIST_FILE).text, PLOTS[i]));
    return OK;
}

/* Where there are no results, a file named like a plot is not one of theirs. */
Status migration_claim(Directory *directory, ResultKind kind, bool fresh, const char *input)
{
    const char *path = directory->path.text;
    const bool lists = rank_of(directory->comm) == 0 && find_results(path) != NO_RESULTS;
    TRY(agree(directory->comm, lists ? migration_list_plots(path) : OK));
    return directory_claim(directory, kind, fresh, input);
}

/* Nothing tells whether a user has edited them, so all are kept, and may then be replaced. */
static Status keep_views(const char *directory)
{
    for (int i = 0; i < COUNT_OF(VIEWS); i++) {
        const FilePath path = path_in(directory, VIEWS[i]);
        FilePath kept = file_path("%s/" KEPT_FOLDER "/%s", directory, VIEWS[i]);
        uint64_t hash = 0;
        if (!file_hash(path.text, &hash))
            continue;
        TRY(keep_file(path.text, &kept));
        TRY(view_note(path.text, hash));
    }
    return OK;
}

typedef struct {
    Table table;
    Sample columns;
    int places[MAX_COLUMNS]; /* of each column in the table, or -1 */
    Log log;
} OldSeries;

typedef struct {
    double step;
    int64_t row;
} RowKey;

static int by_step(const void *a, const void *b)
{
    const RowKey *one = a;
    const RowKey *other = b;
    if (one->step != other->step)
        return one->step < other->step ? -1 : 1;
    return one->row < other->row ? -1 : 1;
}

static Status read_row(const OldSeries *old, int64_t row)
{
    double *values = old->columns.values;
    for (int i = 0; i < old->columns.count; i++) {
        values[i] = NAN;
        if (old->places[i] >= 0)
            TRY(table_value(&old->table, row, old->places[i], old->columns.quantities[i].name,
                            &values[i]));
    }
    const double step = values[STEP_COLUMN];
    if (step >= 0 && step == floor(step) && isfinite(values[TIME_COLUMN]))
        return OK;
    return FAIL_AT_ROW(&old->table, row, "this is not the row of a step");
}

/* A spreadsheet may have sorted the rows, and a kill may have cut the last one short. */
static Status copy_rows(const OldSeries *old, int64_t last_step, RowKey *order, Journal *journal)
{
    const Table *table = &old->table;
    int64_t count = 0;
    for (int64_t row = 0; row < table->row_count; row++) {
        const bool may_be_cut = row + 1 == table->row_count && !table->has_last_newline;
        if (read_row(old, row) == OK &&
            !(may_be_cut && old->columns.values[STEP_COLUMN] > (double)last_step))
            order[count++] = (RowKey){old->columns.values[STEP_COLUMN], row};
    }
    qsort(order, count, sizeof *order, by_step);
    for (int64_t i = 0; i < count; i++) {
        if (i > 0 && order[i].step == order[i - 1].step)
            continue;
        TRY(read_row(old, order[i].row));
        TRY(journal_append(journal, &old->columns));
    }
    if (journal->rows < table->row_count)
        log_line(old->log, "warning: %s: left out %" PRId64 " of its lines, as no rows or repeats",
                 table->path, table->row_count - journal->rows);
    return OK;
}

static Status copy_table(OldSeries *old, const char *path, int64_t last_step, Journal *journal)
{
    TRY(table_read(path, &old->table));
    for (int i = 0; i < old->columns.count; i++) {
        const char *name = old->columns.quantities[i].name;
        old->places[i] = table_column(&old->table, name);
        if (old->places[i] < 0 && i <= TIME_COLUMN)
            return FAIL(BAD_INPUT, "%s has no column %s", path, name);
        if (old->places[i] < 0)
            log_line(old->log, "note: %s has no column %s, so its rows have nan there", path, name);
    }
    RowKey *order = calloc(old->table.row_count, sizeof *order);
    const Status status = order ? copy_rows(old, last_step, order, journal)
                                : FAIL(FAILED, "out of host memory for %s", path);
    free(order);
    return status;
}

static Status read_series(const char *path, const Sample *columns, int64_t last_step, Log log,
                          Journal *journal)
{
    double row[MAX_COLUMNS];
    OldSeries old = {.columns = *columns, .log = log};
    old.columns.values = row;
    TRY(journal_cut(journal, &old.columns, 0));
    const Status status = file_exists(path) ? copy_table(&old, path, last_step, journal) : OK;
    table_free(&old.table);
    if (status == BAD_INPUT)
        log_line(log, "warning: %s. The series goes on without its rows", failure_message());
    return status == FAILED ? FAILED : journal_sync(journal);
}

Status migrate_directory(const char *directory, const char *journal, const Sample *columns,
                         int64_t last_step, Log log)
{
    log_line(log, "note: %s is of format 1, and is migrated. Its text files are kept in %s",
             directory, path_in(directory, KEPT_FOLDER).text);
    TRY(keep_views(directory));
    const FilePath series = path_in(directory, "series.csv");
    Journal rows = {.path = partial_path(journal)};
    const Status status = read_series(series.text, columns, last_step, log, &rows);
    journal_close(&rows);
    TRY(status);
    TRY(publish_file(rows.path.text, journal));
    FilePath kept = path_in(directory, KEPT_FOLDER "/series.csv");
    return move_file(series.text, &kept);
}
