#include "run/start/spectrum_table.h"

#include "platform/base/table.h"

#include <stdlib.h>
#include <strings.h>

enum { K, DENSITY };

static const char *const TITLES[] = {[K] = "k", [DENSITY] = "E(k)"};

/* What a header may call each column, before any units. */
static const char *const NAMES[2][6] = {
    [K] = {"k", "|k|", "kappa", "κ", "wavenumber", "wave_number"},
    [DENSITY] = {"e", "ek", "e_k", "energy", "spectrum", "energy_spectrum"}};

/* The one column that the header names so, or -1. */
static int named_column(const Table *table, int quantity)
{
    int found = -1;
    for (int i = 0; i < COUNT_OF(NAMES[quantity]); i++) {
        const int column = table_column(table, NAMES[quantity][i]);
        if (column >= 0 && found >= 0)
            return -1;
        found = MAX(found, column);
    }
    return found;
}

static Status choose_columns(const Table *table, int64_t chosen, int columns[2])
{
    const int first = table->margin;
    const int width = table->columns - first;
    int k = named_column(table, K);
    int64_t density = chosen ? chosen - 1 : named_column(table, DENSITY);
    if (width < 2)
        return FAIL_AT_ROW(table, 0, "a row needs two numbers, k and E(k)");
    if (width > 2 && !chosen && (k < 0 || density < 0))
        return FAIL_AT_ROW(table, 0,
                           "it is ambiguous which of the %d columns is E(k); give initial.column",
                           width);
    /* The line may be a title, such as "Spectrum table". */
    if (k < 0 && density == first && !chosen)
        return FAIL_AT_ROW(table, 0,
                           "it is ambiguous whether the first column is k, since a line above "
                           "names it as E; name both columns there, as k and E");
    k = k >= 0 ? k : first;
    density = density >= 0 && (chosen || density != k) ? density : first + (k == first);
    if (density >= table->columns || density == k)
        return FAIL_AT_ROW(table, 0,
                           "initial.column is %ld, but there are %d columns and k is column %d",
                           (long)chosen, table->columns, k + 1);
    columns[K] = k;
    columns[DENSITY] = (int)density;
    return OK;
}

static Status add_point(const Table *table, int64_t row, const int columns[2], Spectrum *spectrum)
{
    double values[2];
    for (int i = K; i <= DENSITY; i++) {
        TRY(table_number(table, row, columns[i], TITLES[i], &values[i]));
        if (values[i] < 0)
            return FAIL_AT_ROW(table, row, "%s is negative: %g", TITLES[i], values[i]);
    }
    SpectrumPoint *point = &spectrum->points[spectrum->count];
    *point = (SpectrumPoint){values[K], values[DENSITY]};
    if (spectrum->count++ > 0 && point->k <= point[-1].k)
        return FAIL_AT_ROW(table, row,
                           "the rows are out of order: k must increase, but %g follows %g",
                           point->k, point[-1].k);
    return OK;
}

static Status read_points(const Table *table, int64_t chosen, Spectrum *spectrum)
{
    int columns[2];
    TRY(choose_columns(table, chosen, columns));
    spectrum->points = calloc(table->row_count, sizeof *spectrum->points);
    if (!spectrum->points)
        return FAIL(FAILED, "out of host memory for %s", table->path);
    /* A header such as "k 42 98", whose other names are numbers, looks like a row. */
    int64_t row = 0;
    for (int i = 0; i < COUNT_OF(NAMES[K]) && table->row_count > 1; i++)
        row |= strcasecmp(table_cell(table, 0, columns[K]), NAMES[K][i]) == 0;
    for (; row < table->row_count; row++)
        TRY(add_point(table, row, columns, spectrum));
    return OK;
}

Status spectrum_table_read(const char *path, int64_t column, Spectrum *spectrum)
{
    *spectrum = (Spectrum){0};
    Table table;
    Status status = table_read(path, &table);
    if (status == OK)
        status = read_points(&table, column, spectrum);
    table_free(&table);
    return status;
}
