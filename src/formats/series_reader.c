#include "formats/series_reader.h"

#include "base/digits.h"
#include "formats/csv.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { STEP, TIME };

typedef struct {
    int64_t step, line_number;
    double time;
    Span line;
} Row;

typedef struct {
    const char *path;
    ColumnNames columns;
    SeriesContents *contents;

    char separator;
    int width;                /* of the header; 0 until it is found */
    int sources[MAX_COLUMNS]; /* each cell's place among the names, or -1 */
    bool is_in_order;         /* the cells are Whorl's, in its order, with its commas */

    Row *rows;
    int64_t count, capacity;
    int64_t first_unread, first_point, first_comma; /* line numbers, or 0 */
    bool reaches_end;                               /* it has a row at or after the last step */
} SeriesReader;

void print_header(FILE *file, ColumnNames columns, const bool *has)
{
    for (int i = 0; i < columns.count; i++)
        if (has[i])
            fprintf(file, "%s%s", i > 0 ? "," : "", columns.names[i]);
    fputc('\n', file);
}

size_t format_row(char row[ROW_SIZE], int count, const bool *has, const double *values)
{
    size_t length = 0;
    for (int i = 0; i < count; i++)
        if (has[i])
            length += snprintf(row + length, ROW_SIZE - length, "%.*g,", exact_digits(values[i]),
                               values[i]);
    row[length - 1] = '\n';
    return length;
}

/* As "Time Step" is of time_step. */
static bool is_respelling(const char *name, Span cell)
{
    for (size_t i = 0; i < cell.length; i++) {
        const int letter = cell.text[i] == ' ' ? '_' : (unsigned char)cell.text[i];
        if (tolower(letter) != tolower((unsigned char)name[i]))
            return false;
    }
    return true;
}

/* Two scalars' names may differ in case alone, so the exact name goes first. */
static int find_name(ColumnNames columns, Span cell)
{
    int found = -1;
    for (int i = 0; i < columns.count; i++) {
        if (strlen(columns.names[i]) != cell.length)
            continue;
        if (strncmp(columns.names[i], cell.text, cell.length) == 0)
            return i;
        if (is_respelling(columns.names[i], cell))
            found = i;
    }
    return found;
}

/* NumPy writes the header as a comment. */
static int split_header(SeriesReader *reader, Span line, Span *cells)
{
    if (line.length > 0 && *line.text == '#')
        line = span_trim((Span){line.text + 1, line.length - 1});
    for (const char *separator = CSV_SEPARATORS; *separator; separator++) {
        const int count = csv_split(line, *separator, cells, MAX_COLUMNS);
        unsigned found = 0;
        for (int i = 0; i < count; i++) {
            const int source = reader->sources[i] = find_name(reader->columns, cells[i]);
            found |= source == STEP || source == TIME ? 1U << source : 0;
        }
        reader->separator = *separator;
        if (found == (1U << STEP | 1U << TIME))
            return count;
    }
    return 0;
}

/* A column that is unknown while another is missing may have been renamed. */
static Status read_header(SeriesReader *reader, Span line)
{
    Span cells[MAX_COLUMNS];
    Span unknown = {0};
    bool *has = reader->contents->has;
    reader->width = split_header(reader, line, cells);
    reader->is_in_order = reader->separator == ',';
    for (int i = 0; i < reader->width; i++) {
        const int source = reader->sources[i];
        reader->is_in_order &= source > (i > 0 ? reader->sources[i - 1] : -1);
        if (source >= 0 && has[source])
            return FAIL(BAD_INPUT, "%s has the column %s twice", reader->path,
                        reader->columns.names[source]);
        if (source >= 0)
            has[source] = true;
        else if (cells[i].length > 0)
            unknown = cells[i];
    }
    reader->contents->has_more |= reader->width == 0 || unknown.length > 0;
    for (int i = 0; unknown.length > 0 && i < reader->columns.count; i++)
        if (!has[i])
            return FAIL(BAD_INPUT, "%s has a column \"%.*s\", but none named %s", reader->path,
                        (int)MIN(unknown.length, 60), unknown.text, reader->columns.names[i]);
    return OK;
}

/* Fills the values of the columns that the file has. `marks` gains their decimal marks. */
static bool read_values(SeriesReader *reader, Span line, double *values, unsigned *marks)
{
    Span cells[MAX_COLUMNS];
    const int count = csv_split(line, reader->separator, cells, MAX_COLUMNS);
    if (count == 0)
        return false;
    for (int i = 0; i < MAX(count, reader->width); i++) {
        const Span cell = i < count ? cells[i] : (Span){0};
        if (i >= reader->width && cell.length > 0)
            return false;
        if (i < reader->width && reader->sources[i] >= 0 &&
            !csv_number(cell, &values[reader->sources[i]], marks))
            return false;
        reader->contents->has_more |= i < reader->width && reader->sources[i] < 0 && cell.length;
    }
    return values[STEP] >= 0 && values[STEP] < 0x1p53 && values[STEP] == floor(values[STEP]);
}

static Status keep_row(SeriesReader *reader, Row row)
{
    if (reader->count == reader->capacity) {
        reader->capacity = 2 * reader->capacity + 1024;
        Row *rows = realloc(reader->rows, reader->capacity * sizeof *rows);
        if (!rows)
            return FAIL(FAILED, "out of host memory for %s", reader->path);
        reader->rows = rows;
    }
    reader->rows[reader->count++] = row;
    return OK;
}

static Status read_row(SeriesReader *reader, const CsvText *text, int64_t last_step)
{
    double values[MAX_COLUMNS] = {0};
    unsigned marks = 0;
    if (!read_values(reader, text->line, values, &marks)) {
        /* A kill or a full disk leaves a last line with no end, which starts like a row. */
        const char first = *text->line.text;
        if (!text->line_has_end && reader->is_in_order && first >= '0' && first <= '9')
            return OK;
        reader->contents->has_more = true;
        if (first != '#' && reader->first_unread == 0)
            reader->first_unread = text->line_number;
        return OK;
    }
    const Row row = {(int64_t)values[STEP], text->line_number, values[TIME], text->line};
    reader->reaches_end |= row.step >= last_step;
    /* Where rows are missing, the last number may have lost digits with them. */
    if (row.step > last_step || (!text->line_has_end && !reader->reaches_end))
        return OK;
    if ((marks & DECIMAL_POINT) && reader->first_point == 0)
        reader->first_point = row.line_number;
    if ((marks & DECIMAL_COMMA) && reader->first_comma == 0)
        reader->first_comma = row.line_number;
    return keep_row(reader, row);
}

static Status read_lines(SeriesReader *reader, CsvText *text, int64_t last_step)
{
    while (csv_next_line(text))
        TRY(reader->width == 0 ? read_header(reader, text->line)
                               : read_row(reader, text, last_step));
    if (reader->width == 0 && reader->contents->has_more)
        return FAIL(BAD_INPUT, "%s has no header that names step and time, or is not in UTF-8",
                    reader->path);
    if (reader->first_point && reader->first_comma)
        return FAIL(BAD_INPUT,
                    "%s has numbers with a point (line %" PRId64 ") and with a comma (line %" PRId64
                    "), so one of the two may set off thousands",
                    reader->path, reader->first_point, reader->first_comma);
    return OK;
}

static int by_step(const void *a, const void *b)
{
    const Row *one = a;
    const Row *other = b;
    if (one->step != other->step)
        return one->step < other->step ? -1 : 1;
    return one->line_number < other->line_number ? -1 : 1;
}

/* Printing every number again would take most of a long run's restart. */
static Span clean_row(SeriesReader *reader, Span line, char row[ROW_SIZE])
{
    double values[MAX_COLUMNS] = {0};
    unsigned marks = 0;
    read_values(reader, line, values, &marks);
    const bool is_clean = reader->is_in_order && !(marks & OTHER_SPELLING) &&
                          span_holds_only(line, "0123456789.,e+-") &&
                          line.text[line.length - 1] != ',';
    if (is_clean)
        return line;
    return (Span){row, format_row(row, reader->columns.count, reader->contents->has, values) - 1};
}

static Status print_rows(SeriesReader *reader, FILE *clean)
{
    for (int64_t i = 0; i < reader->count; i++) {
        const Row *row = &reader->rows[i];
        const Row *before = &reader->rows[MAX(i - 1, 0)];
        if (i > 0 && span_equals(before->line, row->line))
            continue;
        if (i > 0 && (before->step == row->step || !(before->time <= row->time)))
            return FAIL(BAD_INPUT,
                        "%s: the steps and times of lines %" PRId64 " and %" PRId64
                        " contradict each other",
                        reader->path, before->line_number, row->line_number);
        char buffer[ROW_SIZE];
        const Span line = clean_row(reader, row->line, buffer);
        fwrite(line.text, 1, line.length, clean);
        fputc('\n', clean);
        reader->contents->rows++;
    }
    return OK;
}

static Status convert(SeriesReader *reader, CsvText *text, int64_t expected, int64_t last_step,
                      FILE *clean)
{
    TRY(read_lines(reader, text, last_step));
    if (reader->count > 0) {
        qsort(reader->rows, reader->count, sizeof *reader->rows, by_step);
        print_header(clean, reader->columns, reader->contents->has);
        TRY(print_rows(reader, clean));
    }
    if (reader->contents->rows < expected && reader->first_unread)
        return FAIL(BAD_INPUT,
                    "%s has %" PRId64 " of its %" PRId64 " rows, and line %" PRId64
                    " is not a row of plain numbers, one for each column",
                    reader->path, reader->contents->rows, expected, reader->first_unread);
    return OK;
}

Status series_read(const char *path, ColumnNames columns, int64_t expected, int64_t last_step,
                   FILE *clean, SeriesContents *contents)
{
    *contents = (SeriesContents){0};
    SeriesReader reader = {.path = path, .columns = columns, .contents = contents};
    CsvText text;
    Status status = csv_load(path, &text);
    if (status == OK)
        status = convert(&reader, &text, expected, last_step, clean);
    csv_free(&text);
    free(reader.rows);
    return status;
}
