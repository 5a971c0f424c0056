/* One line of a table of numbers, as people and spreadsheets write it. */
#pragma once

#include "base/common.h"

enum { MAX_CELLS = 64 };

typedef struct {
    int count; /* up to the last that is not empty; MAX_CELLS + 1 if there are too many */
    char *text[MAX_CELLS];
} Cells;

bool starts_with_number(const char *line);

/* What parts a row's cells: a semicolon, a bar, a comma, or ' ' for any blanks. Beside another
 * separator, a comma is a decimal mark. */
char separator_of(const char *row);

/* Cuts the line up in place. A cell has no blanks or quotes around it. */
Cells split_line(char *line, char separator);
