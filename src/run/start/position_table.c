#include "run/start/position_table.h"

#include "platform/base/table.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static const char *const AXES[] = {"x", "y", "z"};

/* What may stand before or after an axis's letter in a position's name. vx is no position. */
static const char *const AFFIXES[] = {
    "",           "p",           "r",    "c",        "pos",      "position", "positions",
    "point",      "points",      "loc",  "location", "particle", "coord",    "coords",
    "coordinate", "coordinates", "init", "initial",  "start",    "seed"};

static int axis_of_letter(char letter)
{
    const int axis = tolower((unsigned char)letter) - 'x';
    return axis >= X && axis <= Z ? axis : -1;
}

/* X for x0, xp or "Pos X [m]", and -1 for what is no usual name of a position. */
static int usual_axis(const char *name)
{
    char word[32] = "";
    size_t length = 0;
    for (; !strchr("([/", *name) && length + 1 < sizeof word; name++)
        if (isalpha((unsigned char)*name))
            word[length++] = (char)tolower((unsigned char)*name);
    for (size_t i = 0; i < sizeof AFFIXES / sizeof *AFFIXES; i++) {
        if (strlen(AFFIXES[i]) + 1 != length)
            continue;
        if (strcmp(word + 1, AFFIXES[i]) == 0)
            return axis_of_letter(word[0]);
        if (strncmp(word, AFFIXES[i], length - 1) == 0)
            return axis_of_letter(word[length - 1]);
    }
    return -1;
}

/* The first place where two names differ. */
static size_t fork_of(const char *a, const char *b)
{
    size_t at = 0;
    while (a[at] && tolower((unsigned char)a[at]) == tolower((unsigned char)b[at]))
        at++;
    return at;
}

/* If the table holds nothing but positions, any names will do that differ first in x, y or z. */
static int named_axis(const Table *table, int line, int column, bool only_positions)
{
    const char *name = table_name(table, line, column);
    for (int i = 0; i < table->columns && only_positions; i++) {
        const char *other = table_name(table, line, i);
        const size_t at = fork_of(name, other);
        if (axis_of_letter(name[at]) >= 0 && axis_of_letter(other[at]) >= 0)
            return axis_of_letter(name[at]);
    }
    return usual_axis(name);
}

/* Whether a line of the header has just one name for each axis. */
static bool find_named(const Table *table, int line, int dimensions, bool only_positions,
                       int columns[3])
{
    int counts[3] = {0, 0, 0};
    columns[Z] = -1;
    for (int column = 0; column < table->columns; column++) {
        const int axis = named_axis(table, line, column, only_positions);
        if (axis >= 0) {
            columns[axis] = column;
            counts[axis]++;
        }
    }
    return counts[X] == 1 && counts[Y] == 1 && counts[Z] <= 1 && counts[Z] >= dimensions - 2;
}

/* Whether no name speaks against the order x, y, z. In x1, x2, x3 the numbers are what counts. */
static bool may_be_in_order(const Table *table, int line)
{
    bool numbered = true, placed = true;
    for (int column = table->margin; column < table->columns; column++) {
        const int axis = named_axis(table, line, column, true);
        placed &= axis < 0 || axis == column - table->margin;
        for (int later = column + 1; later < table->columns; later++) {
            const char *a = table_name(table, line, column), *b = table_name(table, line, later);
            const size_t at = fork_of(a, b);
            const bool by_number = isdigit((unsigned char)a[at]) && isdigit((unsigned char)b[at]);
            if (by_number && a[at] > b[at])
                return false;
            numbered &= by_number;
        }
    }
    return numbered || placed;
}

/* By their names, or else in order. In two dimensions, z's is -1 unless the table has one. */
static Status choose_columns(const Table *table, int dimensions, int columns[3])
{
    const int width = table->columns - table->margin;
    const bool only_positions = width == dimensions || width == 3;
    bool all_named = true;
    bool in_order = only_positions;
    for (int axis = X; axis <= Z; axis++) {
        columns[axis] = table_column(table, AXES[axis]);
        all_named &= columns[axis] >= 0 || axis >= dimensions;
        in_order &= columns[axis] < 0 || columns[axis] == table->margin + axis;
    }
    for (int line = 0; line < HEADER_LINES && !all_named; line++) {
        all_named = find_named(table, line, dimensions, only_positions, columns);
        in_order = in_order && may_be_in_order(table, line);
    }
    if (!all_named && !in_order)
        return FAIL_AT_ROW(table, 0,
                           "it is ambiguous which of the %d columns are %s; name them so in a "
                           "header, or give just those, in order and without one",
                           width, dimensions == 2 ? "x and y" : "x, y and z");
    for (int axis = X; axis <= Z && !all_named; axis++)
        columns[axis] = axis < width ? table->margin + axis : -1;
    return OK;
}

static Status read_rows(const Table *table, const Grid *grid, const ParticleFamily *family,
                        double **positions)
{
    const int dimensions = last_axis(grid) + 1;
    int columns[3];
    TRY(choose_columns(table, dimensions, columns));
    *positions = calloc(table->row_count, dimensions * sizeof **positions);
    if (!*positions)
        return FAIL(FAILED, "out of host memory for %s", table->path);
    for (int64_t row = 0; row < table->row_count; row++) {
        for (int axis = X; axis <= Z && columns[axis] >= 0; axis++) {
            double value = 0;
            TRY(table_number(table, row, columns[axis], AXES[axis], &value));
            if (axis < dimensions)
                (*positions)[row * dimensions + axis] = value;
            else if (value != 0)
                return FAIL_AT_ROW(table, row, "z is %g, but the flow has two dimensions", value);
        }
        if (check_in_gap(grid, family, (*positions)[row * dimensions]) != OK)
            return FAIL_AT_ROW(table, row, "%s", failure_message());
    }
    return OK;
}

Status position_table_read(const ParticleFamily *family, const Grid *grid, int64_t *count,
                           double **positions)
{
    *positions = NULL;
    Table table;
    Status status = table_read(family->path, &table);
    if (status == OK)
        status = read_rows(&table, grid, family, positions);
    *count = table.row_count;
    table_free(&table);
    return status;
}
