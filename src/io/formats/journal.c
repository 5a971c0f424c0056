/* The file holds a count, that many JournalEntry, and rows: each its doubles and then their
 * checksum. */
#include "io/formats/journal.h"

#include "io/hdf/checksum.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    char name[248];
    int64_t size; /* in values */
} JournalEntry;

static uint64_t checksum_of(const double *values, int64_t count)
{
    const Array array = {REAL_VALUES, DOUBLE, 1, {count}};
    Tally tally = {0};
    tally_piece(&array, &(Piece){.axes = 1, .count = {count}, .values = count}, values, &tally);
    return tally.checksum;
}

static int64_t row_offset(const Journal *journal, int64_t row)
{
    return journal->start + row * journal->row_bytes;
}

static bool read_entries(Journal *journal, const Sample *sample, int64_t file_bytes)
{
    for (int i = 0; i < sample->count; i++)
        journal->places[i] = -1;
    int64_t count = 0;
    if (!read_at(journal->file, &count, sizeof count, 0) || count < 1)
        return false;
    journal->start = sizeof count;
    journal->row_bytes = 0;
    for (JournalEntry entry; count > 0; count--, journal->start += sizeof entry) {
        if (!read_at(journal->file, &entry, sizeof entry, journal->start) || entry.size < 1 ||
            entry.size > file_bytes)
            return false;
        for (int i = 0; i < sample->count; i++)
            if (strncmp(sample->quantities[i].name, entry.name, sizeof entry.name) == 0 &&
                sample->quantities[i].size == entry.size)
                journal->places[i] = journal->row_bytes;
        journal->row_bytes += entry.size * (int64_t)sizeof(double);
    }
    journal->is_alike = journal->row_bytes == sample->width * (int64_t)sizeof(double);
    for (int i = 0; i < sample->count; i++)
        journal->is_alike &=
            journal->places[i] == sample->quantities[i].offset * (int64_t)sizeof(double);
    journal->row_bytes += sizeof(uint64_t);
    return row_offset(journal, 1) <= file_bytes;
}

static Status count_whole_rows(Journal *journal)
{
    const int64_t width = journal->row_bytes / (int64_t)sizeof(double) - 1;
    double *row = malloc(journal->row_bytes);
    if (!row)
        return FAIL(FAILED, "out of host memory for %s", journal->path.text);
    while (read_at(journal->file, row, journal->row_bytes, row_offset(journal, journal->rows))) {
        uint64_t stored = 0;
        memcpy(&stored, row + width, sizeof stored);
        if (stored != checksum_of(row, width))
            break;
        journal->rows++;
    }
    free(row);
    return OK;
}

/* A kill spoils only the last row. Beyond any other lie rows that a cut would destroy, so the file
 * gets a second name, and is then cut by copying it. */
static Status keep_if_damaged(Journal *journal, int64_t file_bytes, Log log)
{
    if (file_bytes < row_offset(journal, journal->rows + 2))
        return OK;
    FilePath kept = file_path("%s.damaged", journal->path.text);
    TRY(keep_file(journal->path.text, &kept));
    journal->is_alike = false;
    log_line(log,
             "warning: %s is damaged in row %" PRId64 ". The rows from there on are only in %s",
             journal->path.text, journal->rows + 1, kept.text);
    return OK;
}

void journal_list(const char *path, Sample *sample)
{
    FILE *file = fopen(path, "re");
    if (!file)
        return;
    int64_t count = 0;
    JournalEntry entry;
    if (fread(&count, sizeof count, 1, file) == 1)
        while (sample->count < MIN(count, MAX_QUANTITIES) && fread(&entry, sizeof entry, 1, file))
            sample_add(sample, file_path("%.*s", (int)sizeof entry.name, entry.name).text, "",
                       (Shape){0});
    fclose(file);
}

Status journal_open(const char *path, const Sample *sample, Log log, Journal *journal)
{
    *journal = (Journal){.path = file_path("%s", path)};
    const int file = open(path, O_RDWR | O_CLOEXEC);
    if (file < 0)
        return errno == ENOENT ? OK : FAIL(FAILED, "cannot read %s: %s", path, strerror(errno));
    journal->file = file;
    const int64_t file_bytes = lseek(file, 0, SEEK_END);
    if (!read_entries(journal, sample, file_bytes))
        return OK;
    TRY(count_whole_rows(journal));
    return keep_if_damaged(journal, file_bytes, log);
}

static bool create_file(Journal *journal, const Sample *sample)
{
    journal_close(journal);
    journal->file = open(journal->path.text, O_RDWR | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    const int64_t count = sample->count;
    bool done = journal->file >= 0 && write_at(journal->file, &count, sizeof count, 0);
    journal->is_alike = true;
    journal->start = sizeof count;
    journal->row_bytes = (sample->width + 1) * (int64_t)sizeof(double);
    for (int i = 0; done && i < count; i++, journal->start += sizeof(JournalEntry)) {
        JournalEntry entry = {.size = sample->quantities[i].size};
        snprintf(entry.name, sizeof entry.name, "%s", sample->quantities[i].name);
        done = write_at(journal->file, &entry, sizeof entry, journal->start);
        journal->places[i] = sample->quantities[i].offset * (int64_t)sizeof(double);
    }
    return done;
}

Status journal_append(Journal *journal, const Sample *sample)
{
    if (journal->file <= 0 && !create_file(journal, sample))
        return cannot_write(journal->path.text);
    const uint64_t checksum = checksum_of(sample->values, sample->width);
    const int64_t bytes = sample->width * (int64_t)sizeof(double);
    const int64_t offset = row_offset(journal, journal->rows);
    if (!write_at(journal->file, sample->values, bytes, offset) ||
        !write_at(journal->file, &checksum, sizeof checksum, offset + bytes))
        return cannot_write(journal->path.text);
    journal->rows++;
    return OK;
}

static Status copy_rows(const Journal *journal, const Sample *sample, int64_t rows, Journal *copy)
{
    if (!create_file(copy, sample))
        return cannot_write(journal->path.text);
    for (int64_t row = 0; row < rows; row++) {
        TRY(journal_read_row(journal, sample, row));
        TRY(journal_append(copy, sample));
    }
    TRY(journal_sync(copy));
    return publish_file(copy->path.text, journal->path.text);
}

static bool has_its_name(const Journal *journal)
{
    struct stat own;
    struct stat named;
    return fstat(journal->file, &own) == 0 && stat(journal->path.text, &named) == 0 &&
           own.st_ino == named.st_ino;
}

Status journal_cut(Journal *journal, const Sample *sample, int64_t rows)
{
    if (journal->file > 0 && journal->is_alike && has_its_name(journal)) {
        journal->rows = rows;
        const int64_t bytes = row_offset(journal, rows);
        return lseek(journal->file, 0, SEEK_END) == bytes || ftruncate(journal->file, bytes) == 0
                   ? OK
                   : cannot_write(journal->path.text);
    }
    Journal copy = {.path = partial_path(journal->path.text)};
    const Status status = copy_rows(journal, sample, rows, &copy);
    if (status != OK) {
        journal_remove(&copy);
        return status;
    }
    copy.path = journal->path;
    journal_close(journal);
    *journal = copy;
    return OK;
}

Status journal_sync(const Journal *journal)
{
    if (journal->rows == 0 || fsync(journal->file) == 0 || errno == EINVAL)
        return OK;
    return cannot_write(journal->path.text);
}

Status journal_read(const Journal *journal, const Sample *sample, int quantity, int64_t row,
                    double *values)
{
    const int64_t size = sample->quantities[quantity].size;
    const int64_t place = journal->places[quantity];
    for (int64_t i = 0; place < 0 && i < size; i++)
        values[i] = NAN;
    if (place < 0 ||
        read_at(journal->file, values, size * sizeof *values, row_offset(journal, row) + place))
        return OK;
    return FAIL(FAILED, "cannot read %s: %s", journal->path.text, strerror(errno));
}

Status journal_read_row(const Journal *journal, const Sample *sample, int64_t row)
{
    if (journal->is_alike && read_at(journal->file, sample->values, sample->width * sizeof(double),
                                     row_offset(journal, row)))
        return OK;
    for (int i = 0; i < sample->count; i++)
        TRY(journal_read(journal, sample, i, row, sample->values + sample->quantities[i].offset));
    return OK;
}

Status journal_remove(Journal *journal)
{
    journal_close(journal);
    return remove_file(journal->path.text);
}

void journal_close(Journal *journal)
{
    if (journal->file > 0)
        close(journal->file);
    journal->file = 0;
    journal->rows = 0;
}
