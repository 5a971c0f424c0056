/* The values that have a part for each axis.
 *
 * A list of two is read with a mark in place of its z: 0 for a side, and otherwise NaN. The rules
 * then remove the marks. */
#include "run/case/numbers.h"
#include "run/case/types.h"

#include <string.h>

/* How many parts a value gives, where one alone stands for all; or 0 if it has a wrong number. */
static int axis_count(Node value)
{
    const int count = node_is_list(value) ? node_count(value) : 3;
    return count == 2 || count == 3 ? count : 0;
}

static Node along(Node value, int axis)
{
    return node_is_list(value) ? node_item(value, axis) : value;
}

static void write_parts(const Key *key, const double values[3], void (*print)(double, FILE *),
                        FILE *out)
{
    list_print(values, key->in_2d || isnan(values[Z]) ? 2 : 3, print, out);
}

static bool are_equal(const double values[3])
{
    return values[X] == values[Y] && values[Y] == values[Z];
}

static Status read_sides(const Key *key, Node value, void *member)
{
    ((int *)member)[Z] = 0;
    for (int axis = X; axis < axis_count(value); axis++) {
        int64_t side = 0;
        TRY(read_whole_in(key, along(value, axis), 1, MAX_SIDE, &side));
        ((int *)member)[axis] = (int)side;
    }
    return axis_count(value) > 0 ? OK : refuse_value(key, value);
}

static void write_sides(const Key *key, const void *member, FILE *out)
{
    const int *n = member;
    const double sides[3] = {n[X], n[Y], n[Z] > 0 ? (double)n[Z] : NAN};
    if (are_equal(sides) && !key->in_2d)
        number_print(sides[X], out);
    else
        write_parts(key, sides, number_print, out);
}

_Static_assert(MAX_SIDE == 32768, "sides_type quotes the limit");
const Type sides_type = {"a whole number from 1 to 32768, or a list of two or three",
                         .read = read_sides, .write = write_sides};

static Status read_coarser_sides(const Key *key, Node value, void *member)
{
    memset(member, 0, sizeof(int[3]));
    if (same_word(node_text(value), "compact")) {
        *(int *)member = COMPACT_GRID;
        return OK;
    }
    return same_word(node_text(value), "same") ? OK : read_sides(key, value, member);
}

static void write_coarser_sides(const Key *key, const void *member, FILE *out)
{
    if (*(const int *)member <= 0)
        fputs(*(const int *)member == COMPACT_GRID ? "compact" : "same", out);
    else
        write_sides(key, member, out);
}

const Type coarser_sides_type = {"a whole number, a list with one for each axis, same or compact",
                                 .read = read_coarser_sides, .write = write_coarser_sides};

static Status read_parts(const Key *key, Node value, double parts[3])
{
    parts[Z] = NAN;
    for (int axis = X; axis < axis_count(value); axis++)
        TRY(read_number(key, along(value, axis), &parts[axis]));
    return axis_count(value) > 0 ? OK : refuse_value(key, value);
}

static Status read_lengths(const Key *key, Node value, void *member)
{
    double *length = member;
    TRY(read_parts(key, value, length));
    for (int axis = X; axis <= Z; axis++)
        if (length[axis] <= 0)
            return refuse_value(key, along(value, axis));
    return OK;
}

static void write_lengths(const Key *key, const void *member, FILE *out)
{
    if (are_equal(member))
        length_print(*(const double *)member, out);
    else
        write_parts(key, member, length_print, out);
}

const Type lengths_type = {"a positive length such as 1.5 or 2pi, or a list with one for each axis",
                           .read = read_lengths, .write = write_lengths};

static Status read_vector(const Key *key, Node value, void *member)
{
    return node_is_list(value) ? read_parts(key, value, member) : refuse_value(key, value);
}

static void write_vector(const Key *key, const void *member, FILE *out)
{
    write_parts(key, member, number_print, out);
}

const Type vector_type = {"a list of three numbers, or of two in two dimensions",
                          .read = read_vector, .write = write_vector};
