/* A CSV file that grows by a row at a time. One rank keeps it. */
#pragma once

#include "base/files.h"

enum { MAX_COLUMNS = 256 };

typedef struct {
    FilePath path;
    int file; /* a descriptor; 0 when closed */
    int64_t rows, bytes;
    int width;
    int sources[MAX_COLUMNS]; /* for each column of the file, its place in a row's values, or -1 */
    int error;                /* the errno of the first row that could not be written */
} Series;

/* Opens the file, keeping its header and at most `rows` whole rows. With no rows to keep, it starts
 * anew with these names. So a series that another release began keeps its own columns. */
Status series_open(const char *path, const char *const *names, int count, int64_t rows,
                   Series *series);
/* Takes one value for each name. A reader sees the row at once. */
void series_append(Series *series, const double *values);
/* Returns when all rows are on the disk, or fails if one could not be written. */
Status series_sync(const Series *series);
void series_close(Series *series);
