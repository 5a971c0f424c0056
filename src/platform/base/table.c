#include "platform/base/table.h"

#include "platform/base/digits.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <string.h>
#include <strings.h>

#define BLANKS " \t"
#define PADDING BLANKS "\"'"
#define COMMENT "#%!"

enum { NUMBER_SIZE = 128 };

/* Makes room for one more item. The room doubles, at each power of two. */
static void *grown(void *items, int64_t count, size_t size)
{
    return count & (count - 1) ? items : realloc(items, MAX(2 * count, 1) * size);
}

static bool parse_cell(const char *cell, double *value)
{
    char text[NUMBER_SIZE];
    if (snprintf(text, sizeof text, "%s", cell) >= NUMBER_SIZE)
        return false;
    char *comma = strchr(text, ',');
    if (comma)
        *comma = '.';
    return number_parse(text, value);
}

static bool is_number(const char *cell)
{
    return parse_cell(cell, &(double){0});
}

static bool parse_not_finite(const char *cell, double *value)
{
    char *end = NULL;
    *value = isalpha((unsigned char)cell[strspn(cell, "+-")]) ? strtod(cell, &end) : 0;
    return end && !*end && !isfinite(*value);
}

/* A number, or what programs write in place of one. */
static bool is_value(const char *cell)
{
    return is_number(cell) || parse_not_finite(cell, &(double){0}) || *cell == '#' ||
           strcasecmp(cell, "n/a") == 0 || strcmp(cell, "NA") == 0;
}

/* A semicolon, a bar, a comma, or ' ' for any blanks. Beside another separator, a comma is a
 * decimal mark. */
static char separator_of(const char *line)
{
    const char *mark = strpbrk(line, ";|");
    if (mark)
        return *mark;
    const char *word = line + strspn(line, BLANKS);
    const char *gap = word + strcspn(word, BLANKS);
    const char *next = gap + strspn(gap, BLANKS);
    char first[NUMBER_SIZE];
    snprintf(first, sizeof first, "%.*s", (int)MIN(gap - word, NUMBER_SIZE), word);
    const bool is_cell = *gap == '\t' || gap[-1] == '"' || is_value(first);
    const bool blanks_part = is_cell && *next && gap[-1] != ',' && *next != ',';
    return blanks_part || !strchr(line, ',') ? ' ' : ',';
}

/* Units in brackets belong to the name before them. */
static char *end_of_cell(char *at, char separator)
{
    bool quoted = false;
    for (int depth = 0; *at; at++) {
        quoted ^= *at == '"';
        depth += (*at == '(' || *at == '[') - (*at == ')' || *at == ']');
        const bool is_blank = *at == '\t' || (*at == ' ' && at[1] != '(' && at[1] != '[');
        if (!quoted && depth <= 0 && (separator == ' ' ? is_blank : *at == separator))
            break;
    }
    return at;
}

static char *trimmed(char *start, char *end)
{
    while (start < end && strchr(PADDING, *start))
        start++;
    while (end > start && strchr(PADDING, end[-1]))
        end--;
    *end = '\0';
    return start;
}

/* Cuts the line up in place. */
static Status split(Table *table, char *line, char separator, TableRow *row)
{
    row->first = table->cell_count;
    row->width = 0;
    for (bool more = true; more;) {
        char **cells = (char **)grown((void *)table->cells, table->cell_count, sizeof *cells);
        if (!cells)
            return FAIL(FAILED, "out of host memory for %s", table->path);
        table->cells = cells;
        line += strspn(line, BLANKS);
        char *end = end_of_cell(line, separator);
        more = *end != '\0';
        cells[table->cell_count] = trimmed(line, end);
        if (*cells[table->cell_count++])
            row->width = (int)(table->cell_count - row->first);
        line = end + 1;
    }
    return OK;
}

static const char *cell_of(const Table *table, const TableRow *row, int column)
{
    return column < row->width ? table->cells[row->first + column] : "";
}

const char *table_cell(const Table *table, int64_t row, int column)
{
    return cell_of(table, &table->rows[row], column);
}

const char *table_name(const Table *table, int line, int column)
{
    return cell_of(table, &table->names[line], column);
}

/* Ends a line and gives the next. */
static char *cut_line(char *line)
{
    char *end = line + strcspn(line, "\r\n");
    char *next = end + (strncmp(end, "\r\n", 2) == 0 ? 2 : *end != '\0');
    *end = '\0';
    return next;
}

/* A spreadsheet's errors, such as #N/A and #DIV/0!, are cells. */
static bool is_comment(const char *text)
{
    const size_t code = *text == '#' ? strspn(text + 1, "ABCDEFGHIJKLMNOPQRSTUVWXYZ/0") : 0;
    const bool is_error = strncmp(text, "#N/A", 4) == 0 ||
                          (code > 2 && (text[1 + code] == '!' || text[1 + code] == '?'));
    return *text && strchr(COMMENT, *text) && !is_error;
}

/* Only after a blank, so that 5% is not read as 5. */
static void cut_comment(char *line)
{
    for (; *line; line++)
        if (strchr(BLANKS, *line) && is_comment(line + 1))
            line[1] = '\0';
}

/* Half numbers make a row, so that a first one with a bad cell does not pass for a title. */
static bool looks_like_row(const Table *table, const TableRow *row)
{
    int balance = 0;
    for (int i = 0; i < row->width; i++)
        if (*cell_of(table, row, i))
            balance += is_value(cell_of(table, row, i)) ? 1 : -1;
    return balance >= 0;
}

static Status keep_header(Table *table, const char *line)
{
    free(table->headers[HEADER_LINES - 1]);
    for (int i = HEADER_LINES - 1; i > 0; i--)
        table->headers[i] = table->headers[i - 1];
    /* The second half is for cutting up. */
    table->headers[0] = malloc(2 * strlen(line) + 2);
    if (!table->headers[0])
        return FAIL(FAILED, "out of host memory for %s", table->path);
    memcpy(table->headers[0], line, strlen(line) + 1);
    return OK;
}

static Status add_row(Table *table, char *line, int64_t number)
{
    TableRow *rows = grown(table->rows, table->row_count, sizeof *rows);
    if (!rows)
        return FAIL(FAILED, "out of host memory for %s", table->path);
    table->rows = rows;
    rows[table->row_count].line = number;
    cut_comment(line);
    return split(table, line, separator_of(line), &rows[table->row_count++]);
}

/* Above the first row, the last line of words may be the header, even as a comment. */
static Status read_top_line(Table *table, char *line, int64_t number)
{
    char *words = strdup(line);
    Status status = words ? add_row(table, line, number) : FAIL(FAILED, "out of host memory");
    if (status == OK && !looks_like_row(table, &table->rows[table->row_count - 1])) {
        table->row_count = 0;
        status = keep_header(table, words);
    }
    free(words);
    return status;
}

/* A title such as "Re = 100" is half numbers too. What follows it shows that it is no row. */
static bool may_be_title(const Table *table)
{
    return *table_cell(table, 0, 0) && !is_value(table_cell(table, 0, 0));
}

static Status read_lines(Table *table, char *text)
{
    for (int64_t number = 1; *text; number++) {
        char *line = text + strspn(text, BLANKS);
        text = cut_line(line);
        if (!line[strspn(line, PADDING COMMENT ",;|-=:")])
            continue;
        const bool at_top = table->row_count == 0 || (table->row_count == 1 && may_be_title(table));
        if (is_comment(line + (*line == '"')))
            TRY(at_top ? keep_header(table, line + strspn(line, COMMENT)) : OK);
        else
            TRY(at_top ? read_top_line(table, line, number) : add_row(table, line, number));
    }
    return table->row_count > 0 ? OK : FAIL(BAD_INPUT, "%s has no rows of numbers", table->path);
}

static void drop_titles(Table *table)
{
    while (table->row_count > 1 && table->rows[0].width != table->rows[1].width &&
           may_be_title(table))
        memmove(table->rows, table->rows + 1, --table->row_count * sizeof *table->rows);
}

/* A header has a name for each column, under any separator. */
static Status read_names(Table *table, char *header, TableRow *names)
{
    const size_t size = header ? strlen(header) + 1 : 0;
    for (const char *separator = ";|\t, "; size && *separator; separator++) {
        memcpy(header + size, header, size);
        TRY(split(table, header + size, *separator, names));
        if (names->width == table->columns)
            return OK;
    }
    names->width = 0;
    return OK;
}

/* The comma of 1,234 may mark thousands. */
static bool is_doubtful(const char *number)
{
    const char *digits = number + strspn(number, "+-");
    const char *comma = strchr(digits, ',');
    return *digits != '0' && comma > digits && comma - digits <= 3 && strlen(comma) == 4 &&
           strspn(comma + 1, "0123456789") == 3;
}

static Status check_decimal_marks(const Table *table)
{
    enum { POINT, COMMA, DOUBTFUL };
    int64_t found[] = {-1, -1, -1};
    for (int64_t row = 0; row < table->row_count; row++) {
        for (int column = 0; column < table->rows[row].width; column++) {
            const char *cell = table_cell(table, row, column);
            const char *mark = strpbrk(cell, ".,");
            const int kind = !mark || *mark == '.' ? POINT : is_doubtful(cell) ? DOUBTFUL : COMMA;
            if (mark && found[kind] < 0 && is_number(cell))
                found[kind] = row;
        }
    }
    const int64_t comma = found[COMMA] >= 0 ? found[COMMA] : found[DOUBTFUL];
    if (comma >= 0 && found[POINT] >= 0)
        return FAIL_AT_ROW(table, comma,
                           "a number has a comma, but one on line %ld has a decimal point",
                           (long)table->rows[found[POINT]].line);
    if (comma >= 0 && found[COMMA] < 0)
        return FAIL_AT_ROW(table, comma,
                           "it is ambiguous whether the comma in a number marks decimals or "
                           "thousands; write it with a decimal point");
    return OK;
}

static Status load(Table *table)
{
    FILE *file = fopen(table->path, "rb");
    const ssize_t size = file ? getdelim(&table->text, &(size_t){0}, '\0', file) : -1;
    Status status = OK;
    if (!file || (size < 0 && !feof(file)))
        status = FAIL(BAD_INPUT, "cannot read %s: %s", table->path, strerror(errno));
    else if (size < 0)
        status = FAIL(BAD_INPUT, "%s has no rows of numbers", table->path);
    else if (table->text[size - 1] == '\0')
        status = FAIL(BAD_INPUT, "%s is not text in UTF-8, as a table must be", table->path);
    else
        table->has_last_newline = strchr("\r\n", table->text[size - 1]);
    if (file)
        fclose(file);
    return status;
}

Status table_read(const char *path, Table *table)
{
    *table = (Table){.path = path};
    TRY(load(table));
    TRY(read_lines(table, table->text + (strncmp(table->text, "\ufeff", 3) == 0 ? 3 : 0)));
    drop_titles(table);
    table->margin = table->columns = table->rows[0].width;
    for (int64_t row = 0; row < table->row_count; row++)
        for (int column = 0; column < table->margin; column++)
            if (*table_cell(table, row, column))
                table->margin = column;
    for (int i = 0; i < HEADER_LINES; i++)
        TRY(read_names(table, table->headers[i], &table->names[i]));
    return check_decimal_marks(table);
}

void table_free(Table *table)
{
    free(table->text);
    for (int i = 0; i < HEADER_LINES; i++)
        free(table->headers[i]);
    free((void *)table->cells);
    free(table->rows);
}

/* As "Time Step (s)" is of time_step. */
static bool is_respelling(const char *title, const char *name)
{
    for (; *name; name++, title++)
        if (tolower(*title == ' ' ? '_' : (unsigned char)*title) != tolower((unsigned char)*name))
            return false;
    return strchr("([/,", title[strspn(title, " ")]) || strncmp(title, " in ", 4) == 0;
}

static int column_in(const Table *table, const TableRow *names, const char *name)
{
    int found[2] = {-1, -1};
    int counts[2] = {0, 0};
    for (int column = 0; column < table->columns; column++) {
        const bool differs = strcmp(cell_of(table, names, column), name) != 0;
        if (is_respelling(cell_of(table, names, column), name)) {
            found[differs] = column;
            counts[differs]++;
        }
    }
    const bool loosely = counts[0] == 0;
    return counts[loosely] == 1 ? found[loosely] : -1;
}

int table_column(const Table *table, const char *name)
{
    int column = -1;
    for (int i = 0; i < HEADER_LINES && column < 0; i++)
        column = column_in(table, &table->names[i], name);
    return column;
}

static Status check_width(const Table *table, int64_t row)
{
    const int width = table->rows[row].width;
    if (width == table->columns)
        return OK;
    return FAIL_AT_ROW(table, row, "this row has %d columns, but the first has %d", width,
                       table->columns);
}

Status table_number(const Table *table, int64_t row, int column, const char *what, double *value)
{
    const char *cell = table_cell(table, row, column);
    TRY(check_width(table, row));
    if (parse_cell(cell, value))
        return OK;
    return FAIL_AT_ROW(table, row, "%s must be a number, not \"%.40s\"", what, cell);
}

Status table_value(const Table *table, int64_t row, int column, const char *what, double *value)
{
    if (parse_not_finite(table_cell(table, row, column), value))
        return check_width(table, row);
    return table_number(table, row, column, what, value);
}
