/* HDF5 files of format 1. */
#include "run/migration/migration.h"

#include <stdlib.h>
#include <string.h>

#define AS_AT_THE_START NAN

/* The items that a checkpoint may lack, each with the value that all its entries then take. If the
 * file has the single number `was`, that is the first entry. A name that ends in a slash stands
 * for a whole group. Items that nobody lists are ignored. */
static const struct {
    const char *name;
    double value;
    const char *was;
} LATER_ITEMS[] = {
    {"residuals", 0, NULL},
    {"shortest_audit", AS_AT_THE_START, NULL},
    {"control/", AS_AT_THE_START, NULL},
    {"row/", AS_AT_THE_START, NULL},
    {"force/span", 0, NULL},
    {"force/injections", 0, "force/injection"},
    {"written/statistics", AS_AT_THE_START, NULL},
    {"written/slices", AS_AT_THE_START, NULL},
};

/* Those that only some files of format 1 have. */
static const char *const LATER_STATISTICS[] = {"helicity_spectrum", "magnetic_helicity_spectrum",
                                               "toroidal_spectrum", "poloidal_spectrum",
                                               "gradient_flatness"};

static bool is_format_1(const Input *input)
{
    return input_format(input) == 1;
}

static void assume(Input *input, const char *name, int axis, double value)
{
    input_assume(input, file_path("%s_%c", name, 'x' + axis).text, value);
}

/* A checkpoint without these attributes is of three dimensions, under the two-thirds rule. */
Status migration_open(const char *path, Input **input)
{
    TRY(input_open(path, input));
    if (!is_format_1(*input))
        return OK;
    const Array sides = {INTEGER_VALUES, DOUBLE, 1, {3}};
    int64_t n[3];
    if (!input_holds(*input, "checkpoint") || input_whole(*input, "grid", &sides, n) != OK)
        return OK;
    input_assume(*input, "dimensions", 3);
    for (int axis = X; axis <= Z; axis++)
        assume(*input, "cut", axis, floor(((double)n[axis] - 1) / 3));
    return OK;
}

/* A snapshot without these attributes has all the grid's points. */
void migration_adapt_snapshot(Input *input, const Grid *grid)
{
    for (int axis = X; is_format_1(input) && axis <= last_axis(grid); axis++) {
        assume(input, "first", axis, 0);
        assume(input, "points", axis, grid->n[axis]);
        assume(input, "spacing", axis, grid->length[axis] / grid->n[axis]);
    }
}

static Status fill_item(const Input *input, const CheckpointItem *item, int row)
{
    const double value = LATER_ITEMS[row].value;
    for (int64_t i = 0; !isnan(value) && i < array_values(&item->array); i++)
        if (item->array.kind == INTEGER_VALUES)
            ((int64_t *)item->values)[i] = (int64_t)value;
        else
            ((double *)item->values)[i] = value;
    const char *was = LATER_ITEMS[row].was;
    const Array single = {.kind = item->array.kind};
    return was && input_has(input, was) ? input_whole(input, was, &single, item->values) : OK;
}

Status migration_fill_contents(const Input *input, CheckpointContents *contents)
{
    for (int row = 0; is_format_1(input) && row < COUNT_OF(LATER_ITEMS); row++)
        for (int i = contents->count - 1; i >= 0; i--) {
            CheckpointItem *item = &contents->items[i];
            if (strncmp(item->name, LATER_ITEMS[row].name, strlen(LATER_ITEMS[row].name)) != 0 ||
                input_has(input, item->name))
                continue;
            TRY(fill_item(input, item, row));
            *item = contents->items[--contents->count];
        }
    return OK;
}

bool migration_excuses(const Input *has, const Input *lacks, const char *name)
{
    if (input_holds(has, "checkpoint") && input_holds(lacks, "checkpoint"))
        return (is_format_1(has) || is_format_1(lacks)) &&
               strncmp(name, "modes/", strlen("modes/")) != 0;
    bool is_later = !is_format_1(has);
    for (int i = 0; i < COUNT_OF(LATER_STATISTICS); i++)
        is_later |= strcmp(file_name(name).stem, LATER_STATISTICS[i]) == 0;
    return is_later && is_format_1(lacks) && input_holds(has, "statistics") &&
           input_holds(lacks, "statistics");
}
