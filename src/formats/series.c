#include "formats/series.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { BLOCK_BYTES = 1 << 16 };

static ColumnNames columns_of(const Series *series)
{
    return (ColumnNames){series->count, (const char *const *)series->names};
}

static Status create_copy(Series *series)
{
    const FilePath name = partial_path(series->path.text);
    series->copy = fopen(name.text, "w+e");
    return series->copy ? remove_file(name.text) : cannot_write(series->path.text);
}

Status series_load(const char *path, ColumnNames columns, int64_t rows, int64_t last_step, Log log,
                   Series *series)
{
    *series = (Series){.path = file_path("%s", path), .log = log, .last_step = last_step};
    for (; series->count < columns.count; series->count++)
        if (!(series->names[series->count] = strdup(columns.names[series->count])))
            return FAIL(FAILED, "out of host memory for %s", path);
    TRY(create_copy(series));
    if (rows > 0)
        TRY(series_read(path, columns, rows, last_step, series->copy, &series->contents));
    if (series->contents.rows == 0) {
        for (int i = 0; i < columns.count; i++)
            series->contents.has[i] = true;
        print_header(series->copy, columns, series->contents.has);
    }
    if (fflush(series->copy) != 0 || ferror(series->copy))
        return cannot_write(path);
    series->bytes = ftello(series->copy);
    return OK;
}

static bool starts_with_copy(const Series *series, int file)
{
    char own[BLOCK_BYTES];
    char found[BLOCK_BYTES];
    for (int64_t done = 0; done < series->bytes; done += BLOCK_BYTES) {
        const size_t size = MIN(series->bytes - done, BLOCK_BYTES);
        if (!read_at(fileno(series->copy), own, size, done) || !read_at(file, found, size, done) ||
            memcmp(own, found, size) != 0)
            return false;
    }
    return true;
}

static bool fill_from_copy(const Series *series, int file)
{
    char block[BLOCK_BYTES];
    for (int64_t done = 0; done < series->bytes; done += BLOCK_BYTES) {
        const size_t size = MIN(series->bytes - done, BLOCK_BYTES);
        if (!read_at(fileno(series->copy), block, size, done) || !write_at(file, block, size, done))
            return false;
    }
    return true;
}

/* series.edited.csv, or series.edited-2.csv and so on if that is taken. */
static Status set_aside(const Series *series)
{
    const char *path = series->path.text;
    const int stem = (int)(strlen(path) - strlen(".csv"));
    FilePath aside = file_path("%.*s.edited.csv", stem, path);
    for (int number = 2; file_exists(aside.text); number++)
        aside = file_path("%.*s.edited-%d.csv", stem, path, number);
    if (rename(path, aside.text) != 0)
        return errno == ENOENT ? OK : cannot_write(aside.text);
    log_line(series->log, "warning: %s held more than Whorl's rows, and is kept as %s", path,
             aside.text);
    return OK;
}

static Status replace_file(Series *series, bool keeps_old)
{
    const char *path = series->path.text;
    const FilePath partial = partial_path(path);
    series->file = open(partial.text, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    Status status = series->file >= 0 && fill_from_copy(series, series->file)
                        ? sync_file(partial.text)
                        : cannot_write(path);
    if (status == OK && keeps_old)
        status = set_aside(series);
    if (status == OK)
        status = publish_file(partial.text, path);
    if (status != OK) {
        const int error = errno;
        unlink(partial.text);
        errno = error;
    }
    return status;
}

static void close_file(Series *series)
{
    if (series->file > 0)
        close(series->file);
    series->file = 0;
}

/* Cutting the file in place, where that will do, lets `tail -f` go on following it. */
static Status restore(Series *series, bool keeps_old)
{
    close_file(series);
    series->file = keeps_old ? 0 : open(series->path.text, O_RDWR | O_CLOEXEC);
    if (series->file <= 0 || !starts_with_copy(series, series->file)) {
        close_file(series);
        TRY(replace_file(series, keeps_old));
    }
    if (ftruncate(series->file, series->bytes) != 0 || fstat(series->file, &series->state) != 0)
        return cannot_write(series->path.text);
    return OK;
}

Status series_open(Series *series)
{
    TRY(restore(series, series->contents.has_more));
    return series_sync(series);
}

static bool is_as_left(const Series *series)
{
    const struct stat *left = &series->state;
    struct stat now;
    return stat(series->path.text, &now) == 0 && now.st_ino == left->st_ino &&
           now.st_size == series->bytes && now.st_mtim.tv_sec == left->st_mtim.tv_sec &&
           now.st_mtim.tv_nsec == left->st_mtim.tv_nsec;
}

static bool holds_more(const Series *series)
{
    FILE *nowhere = fopen("/dev/null", "we");
    SeriesContents found;
    const bool is_plain = nowhere &&
                          series_read(series->path.text, columns_of(series), 0, series->last_step,
                                      nowhere, &found) == OK &&
                          !found.has_more;
    if (nowhere)
        fclose(nowhere);
    return !is_plain;
}

/* A file system may also change the time by itself, as it writes its cache back. */
static void undo_changes(Series *series)
{
    struct stat now;
    const bool is_same = stat(series->path.text, &now) == 0 && now.st_ino == series->state.st_ino &&
                         now.st_size == series->bytes && starts_with_copy(series, series->file);
    if (is_same) {
        series->state = now;
        return;
    }
    log_line(series->log, "note: %s was changed or removed while the run went on, and is restored",
             series->path.text);
    if (restore(series, holds_more(series)) != OK)
        series->error = errno ? errno : EIO;
}

void series_append(Series *series, const double *values)
{
    if (!series->error && !is_as_left(series))
        undo_changes(series);
    if (series->error)
        return;
    char row[ROW_SIZE];
    const size_t length = format_row(row, series->count, series->contents.has, values);
    if (write_at(fileno(series->copy), row, length, series->bytes) &&
        write_at(series->file, row, length, series->bytes)) {
        series->bytes += (int64_t)length;
        series->contents.rows++;
        series->last_step = (int64_t)values[0];
    } else {
        series->error = errno;
        if (ftruncate(series->file, series->bytes) != 0) /* leaves no part of a row */
            series->error = errno;
    }
    fstat(series->file, &series->state);
}

Status series_sync(Series *series)
{
    if (series->file > 0 && !series->error && !is_as_left(series))
        undo_changes(series);
    if (series->file > 0 && !series->error && fsync(series->file) != 0 && errno != EINVAL)
        series->error = errno;
    errno = series->error;
    return series->error ? cannot_write(series->path.text) : OK;
}

Status series_finish(Series *series)
{
    if (series->file > 0 && !series->error)
        undo_changes(series);
    return series_sync(series);
}

void series_close(Series *series)
{
    close_file(series);
    if (series->copy)
        fclose(series->copy);
    for (int i = 0; i < series->count; i++)
        free(series->names[i]);
    *series = (Series){0};
}
