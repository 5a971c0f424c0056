#include "case/spectrum_table.h"

#include "case/numbers.h"
#include "case/table_line.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { K, DENSITY };

static const char *const TITLES[] = {[K] = "k", [DENSITY] = "E(k)"};

/* What a header may call each column, before any units. */
static const char *const NAMES[2][6] = {
    [K] = {"k", "|k|", "kappa", "κ", "wavenumber", "wave_number"},
    [DENSITY] = {"e", "ek", "e_k", "energy", "spectrum", "energy_spectrum"}};

typedef struct {
    Spectrum *table;
    int64_t chosen;
    int line;
    /* The last lines of words above the first row, or NULL: any, and one that is no comment. */
    char *header, *title;
    int title_line;
    int width, columns[2];
    /* A line with each sort of decimal mark, or 0. The comma of 1,234 may mark thousands. */
    int point, comma, doubtful_comma;
} SpectrumReader;

static bool is_named(const char *title, int quantity)
{
    const size_t length = strcspn(title, " ([/,");
    for (int i = 0; i < COUNT_OF(NAMES[quantity]); i++)
        if (strlen(NAMES[quantity][i]) == length &&
            strncasecmp(title, NAMES[quantity][i], length) == 0)
            return true;
    return false;
}

/* The one column that the header names so, or -1. */
static int named_column(const Cells *header, int quantity)
{
    int found = -1;
    for (int i = 0; i < header->count; i++) {
        if (is_named(header->text[i], quantity) && found >= 0)
            return -1;
        found = is_named(header->text[i], quantity) ? i : found;
    }
    return found;
}

static Status choose_columns(SpectrumReader *reader, const Cells *row, const Cells *header)
{
    int first = 0;
    while (!*row->text[first])
        first++;
    const int width = row->count - first;
    int k = named_column(header, K);
    int density = reader->chosen ? (int)MIN(reader->chosen, MAX_CELLS + 1) - 1
                                 : named_column(header, DENSITY);
    if (width < 2)
        return FAIL(BAD_INPUT, "a row needs two numbers, k and E(k)");
    if (width > 2 && !reader->chosen && (k < 0 || density < 0))
        return FAIL(BAD_INPUT,
                    "it is ambiguous which of the %d columns is E(k); give initial.column", width);
    /* The line may be a title, such as "Spectrum table". */
    if (k < 0 && density == first && !reader->chosen)
        return FAIL(BAD_INPUT,
                    "it is ambiguous whether the first column is k, since the line above calls it "
                    "\"%.40s\"; name both columns there, as k and E",
                    header->text[first]);
    k = k >= 0 ? k : first;
    density = density >= 0 ? density : first + (k == first);
    if (density >= row->count || density == k)
        return FAIL(BAD_INPUT, "initial.column is %ld, but there are %d columns and k is column %d",
                    (long)reader->chosen, row->count, k + 1);
    reader->width = row->count;
    reader->columns[K] = k;
    reader->columns[DENSITY] = density;
    return OK;
}

/* A first row whose k is "n/a" must not pass for a title, and be dropped. */
static Status check_title(SpectrumReader *reader, const Cells *title)
{
    if (title->count != reader->width || named_column(title, K) >= 0)
        return OK;
    const char *density = title->text[reader->columns[DENSITY]];
    if (!*density || density[strspn(density, "0123456789+-.,eEdD")] ||
        !strpbrk(density, "0123456789"))
        return OK;
    reader->line = reader->title_line;
    return FAIL(BAD_INPUT,
                "k must be a number, not \"%.40s\". If this line is a title, put # before it",
                title->text[reader->columns[K]]);
}

static Status read_heading(SpectrumReader *reader, const Cells *row, char separator)
{
    const Cells header = reader->header ? split_line(reader->header, separator) : (Cells){0};
    TRY(choose_columns(reader, row, header.count == row->count ? &header : &(Cells){0}));
    if (!reader->title)
        return OK;
    const Cells title =
        reader->title == reader->header ? header : split_line(reader->title, separator);
    return check_title(reader, &title);
}

static Status read_number(SpectrumReader *reader, const char *text, int quantity, double *value)
{
    char digits[128];
    snprintf(digits, sizeof digits, "%s", text);
    char *comma = strchr(digits, ',');
    if (comma) {
        const bool doubtful = *digits != '0' && comma > digits && comma - digits <= 3 &&
                              strlen(comma) == 4 && strspn(comma + 1, "0123456789") == 3;
        *(doubtful ? &reader->doubtful_comma : &reader->comma) = reader->line;
        *comma = '.';
    } else if (strchr(digits, '.')) {
        reader->point = reader->line;
    }
    if (strlen(text) >= sizeof digits || !number_parse(digits, value))
        return FAIL(BAD_INPUT, "%s must be a number, not \"%.40s\"", TITLES[quantity], text);
    if (*value < 0)
        return FAIL(BAD_INPUT, "%s is negative: %.40s", TITLES[quantity], text);
    return OK;
}

static Status read_row(SpectrumReader *reader, char *line)
{
    Spectrum *table = reader->table;
    const char separator = separator_of(line);
    const Cells row = split_line(line, separator);
    if (row.count > MAX_CELLS)
        return FAIL(BAD_INPUT, "a table may have up to %d columns", MAX_CELLS);
    if (row.count == 0)
        return OK;
    if (table->count == 0)
        TRY(read_heading(reader, &row, separator));
    if (row.count != reader->width)
        return FAIL(BAD_INPUT, "this row has %d columns, but the first has %d", row.count,
                    reader->width);
    SpectrumPoint *point = &table->points[table->count];
    TRY(read_number(reader, row.text[reader->columns[K]], K, &point->k));
    TRY(read_number(reader, row.text[reader->columns[DENSITY]], DENSITY, &point->density));
    if (table->count > 0 && point->k <= point[-1].k)
        return FAIL(BAD_INPUT, "the rows are out of order: k must increase, but %g follows %g",
                    point->k, point[-1].k);
    table->count++;
    return OK;
}

static bool is_spreadsheet_error(const char *text)
{
    static const char *const ERRORS[] = {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?"};
    for (int i = 0; i < COUNT_OF(ERRORS); i++)
        if (strncmp(text, ERRORS[i], strlen(ERRORS[i])) == 0)
            return true;
    return false;
}

/* A header may be a comment, as NumPy writes it. */
static Status read_line(SpectrumReader *reader, char *line)
{
    static const char *const COMMENT = "#%!";
    char *start = line + strspn(line, " \t");
    const bool is_comment = *start && strchr(COMMENT, *start) && !is_spreadsheet_error(start);
    if (is_comment || (reader->table->count == 0 && !starts_with_number(line))) {
        start += is_comment ? strspn(start, COMMENT) : 0;
        if (!start[strspn(start, " \t,;|\"-=:")])
            return OK;
        reader->header = start;
        if (!is_comment) {
            reader->title = start;
            reader->title_line = reader->line;
        }
        return OK;
    }
    /* Only after a blank, so that 5% is not read as 5. */
    for (char *at = start; *at; at++)
        if (strchr(" \t", at[0]) && at[1] && strchr(COMMENT, at[1]))
            at[1] = '\0';
    return read_row(reader, line);
}

static Status read_lines(SpectrumReader *reader, char *text)
{
    for (reader->line = 1; *text; reader->line++) {
        char *line = text;
        char *end = line + strcspn(line, "\r\n");
        text = end + (strncmp(end, "\r\n", 2) == 0 ? 2 : *end != '\0');
        *end = '\0';
        TRY(read_line(reader, line));
    }
    reader->line = reader->comma ? reader->comma : reader->doubtful_comma;
    if (reader->line && reader->point)
        return FAIL(BAD_INPUT, "a number has a comma, but one on line %d has a decimal point",
                    reader->point);
    if (reader->line && !reader->comma)
        return FAIL(BAD_INPUT, "it is ambiguous whether the comma in a number marks decimals or "
                               "thousands; write it with a decimal point");
    return OK;
}

/* `text` has room for MAX_TABLE_BYTES and two more, and is all zeros. */
static Status load(const char *path, char *text)
{
    FILE *file = fopen(path, "rb");
    const size_t size = file ? fread(text, 1, MAX_TABLE_BYTES + 1, file) : 0;
    Status status = OK;
    if (!file || ferror(file))
        status = FAIL(BAD_INPUT, "initial.path: cannot read %s: %s", path, strerror(errno));
    else if (strlen(text) < size)
        status = FAIL(BAD_INPUT, "%s is not text in UTF-8, as a table of k and E(k) must be", path);
    else if (size > MAX_TABLE_BYTES)
        status = FAIL(BAD_INPUT, "%s: a table may have up to %d MiB", path, MAX_TABLE_BYTES >> 20);
    if (file)
        fclose(file);
    return status;
}

static Status parse(const char *path, char *text, SpectrumReader *reader)
{
    /* A row takes at least four bytes with its end of line. */
    reader->table->points = calloc(strlen(text) / 4 + 2, sizeof(SpectrumPoint));
    if (!reader->table->points)
        return FAIL(FAILED, "out of host memory while reading %s", path);
    if (read_lines(reader, text + (strncmp(text, "\ufeff", 3) == 0 ? 3 : 0)) != OK)
        return FAIL(BAD_INPUT, "%s:%d: %s", path, reader->line, failure_message());
    if (reader->table->count == 0)
        return FAIL(BAD_INPUT, "%s has no rows of k and E(k)", path);
    return OK;
}

Status spectrum_table_read(const char *path, int64_t column, Spectrum *table)
{
    *table = (Spectrum){0};
    char *text = calloc(MAX_TABLE_BYTES + 2, 1);
    Status status = text ? load(path, text) : FAIL(FAILED, "out of host memory for %s", path);
    if (status == OK)
        status = parse(path, text, &(SpectrumReader){.table = table, .chosen = column});
    free(text);
    return status;
}
