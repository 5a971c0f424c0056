/* A table of numbers in a text file, as people and spreadsheets save it. docs/forcing.md says what
 * forms it may take. Nothing here is collective, and whatever is wrong with a file is BAD_INPUT. */
#pragma once

#include "platform/base/status.h"

enum { HEADER_LINES = 3 };

typedef struct {
    int64_t line;  /* in the file, counted from 1 */
    int64_t first; /* among the table's cells */
    int width;     /* up to its last cell that is not empty */
} TableRow;

typedef struct {
    const char *path;
    int columns;
    int margin;        /* how many of them, on the left, are empty in every row */
    int64_t row_count; /* at least 1 */
    TableRow *rows;
    bool has_last_newline; /* without it, the last row may have been cut short */

    char *text;
    char **cells;
    int64_t cell_count;
    /* The last lines of words above the rows, nearest first, as a line of units or a comment may
     * follow the header. Their names have a width of 0 unless there is one for each column. */
    char *headers[HEADER_LINES];
    TableRow names[HEADER_LINES];
} Table;

/* The table keeps `path`. Whatever this returns, end with table_free. */
Status table_read(const char *path, Table *table);
void table_free(Table *table);

/* Text without its quotes and padding, and empty where there is none. */

const char *table_cell(const Table *table, int64_t row, int column);

/* A column's name in one of the HEADER_LINES. */
const char *table_name(const Table *table, int line, int column);

/* The one column of that name, or -1. If none has it exactly, then letter case, units after the
 * name and spaces for underscores do not matter. */
int table_column(const Table *table, const char *name);

/* A cell's finite number. A failure names the file, the line and `what` the cell holds. */
Status table_number(const Table *table, int64_t row, int column, const char *what, double *value);
/* The same, but it also takes nan and inf. */
Status table_value(const Table *table, int64_t row, int column, const char *what, double *value);

/* BAD_INPUT, with the file and a row's line before the message. */
#define FAIL_AT_ROW(table, row, ...)                                                               \
    (set_failure_message(__VA_ARGS__), FAIL(BAD_INPUT, "%s:%ld: %s", (table)->path,                \
                                            (long)(table)->rows[row].line, failure_message()))
