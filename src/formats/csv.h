/* The lines, cells and numbers of a CSV file in any of its dialects. */
#pragma once

#include "base/status.h"

#define CSV_SEPARATORS ",;\t| "

/* A stretch of text, with no NUL to end it. */
typedef struct {
    const char *text;
    size_t length;
} Span;

Span span_trim(Span span);
bool span_equals(Span a, Span b);
bool span_holds_only(Span span, const char *characters);

typedef struct {
    char *bytes;
    Span rest;
    Span line; /* the present one, without its end */
    int64_t line_number;
    bool line_has_end;
} CsvText;

/* Reads a whole file. One that is missing is empty. Whatever this returns, end with csv_free. */
Status csv_load(const char *path, CsvText *text);
void csv_free(CsvText *text);
/* Passes over lines whose cells are all empty. */
bool csv_next_line(CsvText *text);

/* Gives the cells without their quotes and padding, and their count: 0 if it is over `most`. */
int csv_split(Span line, char separator, Span *cells, int most);

/* How a number is written. Whorl's own have neither a capital nor a fraction that ends in 0. */
enum { DECIMAL_POINT = 1 << 0, DECIMAL_COMMA = 1 << 1, OTHER_SPELLING = 1 << 2 };

/* Whether a cell is a number, with either decimal mark. It adds how it is written to `marks`. */
bool csv_number(Span cell, double *value, unsigned *marks);
