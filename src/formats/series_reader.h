/* Reads a series, also as a spreadsheet, an editor or a script may have saved it again. */
#pragma once

#include "base/status.h"

#include <stdio.h>

enum { MAX_COLUMNS = 256, ROW_SIZE = 32 * MAX_COLUMNS };

typedef struct {
    int count;
    const char *const *names; /* "step" and "time" come first */
} ColumnNames;

/* What a file was found to hold. */
typedef struct {
    bool has[MAX_COLUMNS]; /* which of the names */
    int64_t rows;
    bool has_more; /* notes, other columns, or lines that are no rows */
} SeriesContents;

/* Writes, to `clean`, the file's header and its rows up to `last_step`, as Whorl writes them. A
 * file that is missing or empty has none. It is BAD_INPUT if that might lose one of the `expected`
 * rows, or give a wrong one. */
Status series_read(const char *path, ColumnNames columns, int64_t expected, int64_t last_step,
                   FILE *clean, SeriesContents *contents);

/* Whorl's own form of the header, and of a row with one value for each name. */
void print_header(FILE *file, ColumnNames columns, const bool *has);
size_t format_row(char row[ROW_SIZE], int count, const bool *has, const double *values);
