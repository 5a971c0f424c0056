#include "io/formats/series.h"

#include "io/formats/ahead.h"
#include "io/formats/view.h"
#include "platform/base/digits.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    char text[MAX_COLUMNS * QUANTITY_NAME_SIZE + 1];
} Line;

static void format_line(const Sample *columns, bool is_header, Line *line)
{
    char *end = line->text;
    for (int i = 0; i < columns->count; i++) {
        const double value = columns->values[i];
        end += is_header ? snprintf(end, QUANTITY_NAME_SIZE, "%s", columns->quantities[i].name)
                         : snprintf(end, QUANTITY_NAME_SIZE, "%.*g", exact_digits(value), value);
        *end++ = i + 1 < columns->count ? ',' : '\n';
    }
    *end = '\0';
}

/* All the journal's rows, in a file that has no proper name yet. */
typedef struct {
    FilePath path;
    int64_t bytes;
    uint64_t hash, hash_but_last; /* the second leaves out the last line */
} Draft;

static Status write_draft(const Series *series, Draft *draft)
{
    *draft = (Draft){.path = partial_path(series->path.text)};
    FILE *file = fopen(draft->path.text, "we");
    if (!file)
        return cannot_write(series->path.text);
    Status status = OK;
    Line line;
    for (int64_t row = -1; row < series->journal.rows && status == OK; row++) {
        if (row >= 0)
            status = journal_read_row(&series->journal, &series->columns, row);
        format_line(&series->columns, row < 0, &line);
        draft->hash_but_last = draft->hash;
        draft->hash = text_hash(draft->hash, line.text);
        draft->bytes += (int64_t)strlen(line.text);
        if (fputs(line.text, file) < 0)
            status = cannot_write(series->path.text);
    }
    if (fclose(file) != 0)
        status = cannot_write(series->path.text);
    return status == OK ? sync_file(draft->path.text) : status;
}

static Status discard(const Draft *draft, Status status)
{
    const int error = errno;
    unlink(draft->path.text);
    errno = error;
    return status;
}

static bool view_has_hash(const Series *series, uint64_t wanted)
{
    uint64_t hash = 0;
    return file_hash(series->path.text, &hash) && hash == wanted;
}

static void close_view(Series *series)
{
    if (series->file > 0)
        close(series->file);
    series->file = 0;
}

/* A view that is right stays in place, so that `tail -f` goes on following it. */
static Status replace_view(Series *series, const Draft *draft)
{
    const char *path = series->path.text;
    close_view(series);
    series->file = open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
    if (series->file < 0 || !view_has_hash(series, draft->hash)) {
        close_view(series);
        series->file = open(draft->path.text, O_WRONLY | O_APPEND | O_CLOEXEC);
        TRY(view_keep(path, series->log));
        TRY(publish_file(draft->path.text, path));
    }
    series->bytes = draft->bytes;
    series->hash = draft->hash;
    return fstat(series->file, &series->state) == 0 ? OK : cannot_write(path);
}

static Status write_view(Series *series)
{
    Draft draft;
    const Status status = write_draft(series, &draft);
    return discard(&draft, status == OK ? replace_view(series, &draft) : status);
}

/* A kill may have come between a row's two writes. */
static bool view_is_of(const Series *series, const Draft *draft)
{
    return view_has_hash(series, draft->hash) || view_has_hash(series, draft->hash_but_last);
}

/* Removing the view before the journal is cut keeps it from ever being ahead. */
static Status save_ahead(Series *series, Draft *draft)
{
    TRY(write_draft(series, draft));
    if (!view_is_of(series, draft))
        TRY(view_keep(series->path.text, series->log));
    FilePath copy;
    TRY(ahead_begin(series->path.text, series->row[TIME_COLUMN], series->log, &copy));
    TRY(publish_file(draft->path.text, copy.text));
    return remove_file(series->path.text);
}

/* A view of the journal's own columns is no user's edit, though the series now has more. */
static Status remove_narrower_view(const Series *series)
{
    Series old = {.path = series->path, .journal = series->journal};
    journal_list(series->journal_path.text, &old.columns);
    old.columns.values = old.row;
    old.journal.is_alike = true;
    Draft draft;
    const Status status = write_draft(&old, &draft);
    TRY(discard(&draft, status));
    return view_is_of(series, &draft) ? remove_file(series->path.text) : OK;
}

Status series_open(Series *series, int64_t last_step, bool will_grow)
{
    Journal *journal = &series->journal;
    series->columns.values = series->row;
    series->is_synced = false;
    TRY(journal_open(series->journal_path.text, &series->columns, series->log, journal));
    if (journal->rows > 0 && !journal->is_alike)
        TRY(remove_narrower_view(series));
    int64_t kept = journal->rows;
    for (double step; kept > 0; kept--) {
        TRY(journal_read(journal, &series->columns, STEP_COLUMN, kept - 1, &step));
        if (step <= (double)last_step)
            break;
    }
    Draft draft;
    if (kept < journal->rows)
        TRY(discard(&draft, save_ahead(series, &draft)));
    TRY(journal_cut(journal, &series->columns, kept));
    return kept > 0 || will_grow ? write_view(series) : OK;
}

/* A file system may also change the time by itself, as it writes its cache back. */
static Status mend_view(Series *series, bool reads_all)
{
    const struct stat left = series->state;
    struct stat *now = &series->state;
    if (stat(series->path.text, now) != 0 || now->st_ino != left.st_ino ||
        now->st_size != series->bytes)
        return write_view(series);
    const bool is_untouched =
        now->st_mtim.tv_sec == left.st_mtim.tv_sec && now->st_mtim.tv_nsec == left.st_mtim.tv_nsec;
    return (is_untouched && !reads_all) || view_has_hash(series, series->hash) ? OK
                                                                               : write_view(series);
}

static Status append(Series *series, const double *values)
{
    series->is_synced = false;
    TRY(mend_view(series, false));
    memcpy(series->row, values, series->columns.count * sizeof *values);
    TRY(journal_append(&series->journal, &series->columns));
    Line line;
    format_line(&series->columns, false, &line);
    if (!write_at(series->file, line.text, strlen(line.text), series->bytes)) {
        const int error = errno;
        if (ftruncate(series->file, series->bytes) == 0) /* leaves no part of a row */
            errno = error;
        return FAILED;
    }
    series->bytes += (int64_t)strlen(line.text);
    series->hash = text_hash(series->hash, line.text);
    return fstat(series->file, &series->state) == 0 ? OK : FAILED;
}

static void note_error(Series *series, Status status)
{
    if (status != OK)
        series->error = errno ? errno : EIO;
}

void series_append(Series *series, const double *values)
{
    if (!series->error)
        note_error(series, append(series, values));
}

static Status sync_both(Series *series, bool reads_all)
{
    TRY(journal_cut(&series->journal, &series->columns, series->journal.rows));
    if (series->is_synced)
        return mend_view(series, reads_all); /* a file that is written anew is synced then */
    TRY(journal_sync(&series->journal));
    TRY(mend_view(series, reads_all));
    series->is_synced = fsync(series->file) == 0 || errno == EINVAL;
    return series->is_synced ? OK : FAILED;
}

static Status settle(Series *series, bool reads_all)
{
    if (series->file > 0 && !series->error)
        note_error(series, sync_both(series, reads_all));
    errno = series->error;
    return series->error ? cannot_write(series->path.text) : OK;
}

Status series_sync(Series *series)
{
    return settle(series, false);
}

Status series_finish(Series *series)
{
    return settle(series, true);
}

void series_close(Series *series)
{
    close_view(series);
    journal_close(&series->journal);
}
