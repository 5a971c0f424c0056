/* The sums and counts behind gradients.c, structure.c and point_means.c. */
#pragma once

#include "solver/flow/flow_kernels.h"

#include <string.h>

/* The powers that are summed: 2 to 6. */
enum { LOWEST_ORDER = 2, ORDERS = 5 };

/* A derivative of the velocity is along its own component, or across it. */
enum { LONGITUDINAL, TRANSVERSE, GRADIENT_KINDS };

POINTWISE int gradient_kind(int component, int axis)
{
    return component == axis ? LONGITUDINAL : TRANSVERSE;
}

/* A histogram's bins are centred on multiples of their width, and the two at its ends take all that
 * is beyond them. Each has many counters, so that a GPU's threads seldom meet at one. */
enum { MIDDLE_BIN = 256, BINS = 2 * MIDDLE_BIN + 1, BIN_COUNTERS = 128 };

/* A batch of x-planes: real [field][plane][line][point]. Lines run along the last axis, so in two
 * dimensions a plane is one line. */
typedef struct {
    const void *values;
    int64_t field_stride;
    int lines, points;
} PlaneFields;

/* A plane is summed in this many interleaved sets of lines, so that a few planes fill a GPU. */
POINTWISE int line_sets(const Grid *grid)
{
    return grid->is_2d ? 1 : 8;
}

typedef struct {
    PlaneFields fields; /* the derivatives of one field */
    int axes, line_sets;
    /* The rest is for a component of the velocity. Without counters, nothing is counted. */
    int component;
    double bins_per_unit[GRADIENT_KINDS];
    uint64_t *counters; /* [kind][bin][counter] */
} Gradients;

enum { MAX_INCREMENTS = 64 };

/* The change of a field over some lines and some points. */
typedef struct {
    int field, lines, points;
} Increment;

typedef struct {
    PlaneFields fields; /* v and w, or v alone */
    int count;
    Increment at[MAX_INCREMENTS];
} Increments;

/* Over the velocity's modes. Sums the squares of each kind of derivative. */
DECLARE_REDUCTION(sum_gradient_squares, ModeFields)
/* Over ([plane][line set][axis], line of the set, point). Sums the powers, and counts. */
DECLARE_REDUCTION(sum_gradient_powers, Gradients)
/* Over ([plane][increment], line, point). */
DECLARE_REDUCTION(sum_increment_powers, Increments)

/* A reduction's maxima start from zero, so the extremes are found from three of them. */
enum { VALUE_SUM, MOST_POSITIVE, MOST_NEGATIVE, LEAST_SIZE_REVERSED, VALUE_TOTALS };

/* Maps 0 ... infinity to infinity ... 0, and back exactly: such doubles sort as their bits do. */
POINTWISE double reversed(double size)
{
    uint64_t bits;
    memcpy(&bits, &size, sizeof bits);
    bits = (0x7ffULL << 52) - bits;
    memcpy(&size, &bits, sizeof bits);
    return size;
}

typedef struct {
    PlaneFields fields;
    int count;
} Values;

/* Over ([plane][value], line, point). */
DECLARE_REDUCTION(total_values, Values)
