/* A CSV file that grows by a row at a time. One rank keeps it.
 *
 * A user may save or delete it at any moment. So the rows also go to a copy that has no name, from
 * which the file is restored. */
#pragma once

#include "base/files.h"
#include "base/log.h"
#include "formats/series_reader.h"

#include <sys/stat.h>

typedef struct {
    FilePath path;
    Log log;
    int count;
    char *names[MAX_COLUMNS];
    SeriesContents contents; /* its columns, and how many rows it has */
    int64_t last_step;

    FILE *copy;
    int64_t bytes;     /* of the copy */
    int file;          /* a descriptor; 0 when closed */
    struct stat state; /* of the file, as it was last left */
    int error;         /* the errno of the first row that could not be written */
} Series;

/* Reads the `rows` rows up to `last_step`, and changes nothing. With none to keep, the series has
 * these columns; otherwise it keeps to those that it has, as when another release began it.
 * Whatever this returns, end with series_close. */
Status series_load(const char *path, ColumnNames columns, int64_t rows, int64_t last_step, Log log,
                   Series *series);
/* Makes the file hold what was loaded, and no more. */
Status series_open(Series *series);
/* Takes one value for each name. A reader sees the row at once. */
void series_append(Series *series, const double *values);
/* Returns when all rows are on the disk, or fails if one could not be written. This and the next
 * two also take a Series that is zeroed or not open. */
Status series_sync(Series *series);
/* The same, but it compares every byte, where the others go by the file's size and time. */
Status series_finish(Series *series);
void series_close(Series *series);
