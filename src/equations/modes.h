/* The Fourier modes that a flow retains, and where each is stored.
 *
 * A field is u(x) = sum of û(k) exp(i k.x) over the mode numbers with |m| <= cut in each direction.
 * It is real, so only mz >= 0 is stored. A rank holds complex [row][mx][mz]:
 *   rows  are its slab of my, in the order 1, -1, 2, -2, ..., 0, so that k and -k share a rank;
 *   mx    runs 0, 1, ..., cut, -cut, ..., -1;
 *   mz    runs 0, 1, ..., cut, and is padded to `pitch` with zeros.
 * An Index of a mode is (row within the slab, place of mx, mz).
 *
 * In two dimensions the stored half is my >= 0, and it is cut into rows of FOLD: place k of row r
 * has my = r × FOLD + k. So the x passes and the exchange see the same shape as in three. The last
 * row is padded with zeros. */
#pragma once

#include "base/grid.h"
#include "exchange/slab.h"

typedef struct {
    Grid grid;
    int cut[3];     /* the largest retained |m| */
    int count[3];   /* the stored array's sides: rows for Y, and a row's places for Z */
    double unit[3]; /* the wavenumber of m = 1 */
    int pitch;
    int slab_width; /* the rows of a full slab */
    Slab rows;      /* this rank's */
} Modes;

enum { ROW_ALIGNMENT = 128 }; /* bytes: a GPU's cache line */
enum { FOLD = 16 };           /* checkpoints depend on it */

FORMULA Modes modes_within(const Grid *grid, const int cut[3], Precision precision, int ranks,
                           int rank)
{
    Modes modes;
    modes.grid = *grid;
    for (int axis = X; axis <= Z; axis++) {
        modes.cut[axis] = cut[axis];
        modes.count[axis] = (axis == Z ? 1 : 2) * modes.cut[axis] + 1;
        modes.unit[axis] = 2 * PI / grid->length[MIN(axis, last_axis(grid))];
    }
    if (grid->is_2d) {
        modes.count[Y] = cut[Y] / FOLD + 1;
        modes.count[Z] = FOLD;
    }
    modes.pitch = (int)round_up(modes.count[Z], ROW_ALIGNMENT / (int)complex_bytes(precision));
    modes.slab_width = slab_width(modes.count[Y], ranks, grid->is_2d ? 1 : 2);
    const Slab all = {0, modes.count[Y]};
    modes.rows = slab_piece(all, modes.slab_width, rank);
    return modes;
}

/* Those of the two-thirds rule, 3|m| < n, with which no product aliases onto a retained mode. */
FORMULA Modes modes_of(const Grid *grid, Precision precision, int ranks, int rank)
{
    int cut[3];
    for (int axis = X; axis <= Z; axis++)
        cut[axis] = (grid->n[axis] - 1) / 3;
    return modes_within(grid, cut, precision, ranks, rank);
}

/* 1 / Δx, or 0 for a flat axis, along which nothing varies and so nothing is carried. */
FORMULA double inverse_spacing(const Modes *modes, int axis)
{
    return modes->cut[axis] > 0 ? modes->grid.n[axis] / modes->grid.length[axis] : 0;
}

/* This rank's modes, for a loop. */
FORMULA Index modes_extent(const Modes *modes)
{
    const Index extent = {modes->rows.count, modes->count[X], modes->count[Z]};
    return extent;
}

/* The elements from one field to the next. */
FORMULA int64_t modes_per_field(const Modes *modes)
{
    return (int64_t)modes->rows.count * modes->count[X] * modes->pitch;
}

FORMULA int64_t mode_offset(const Modes *modes, Index at)
{
    return (at.i * modes->count[X] + at.j) * modes->pitch + at.k;
}

/* The mode number at a place among n that are in a transform's order, and the way back. */
FORMULA int number_at(int place, int n)
{
    return 2 * place < n ? place : place - n;
}

FORMULA int place_of(int number, int n)
{
    return number >= 0 ? number : number + n;
}

/* In three dimensions, the my of a global row, and the way back. */
FORMULA int number_in_row(const Modes *modes, int row)
{
    if (row == 2 * modes->cut[Y])
        return 0;
    return row % 2 == 0 ? row / 2 + 1 : -(row / 2 + 1);
}

FORMULA int row_of(const Modes *modes, int my)
{
    if (my == 0)
        return 2 * modes->cut[Y];
    return my > 0 ? 2 * my - 2 : -2 * my - 1;
}

FORMULA bool is_retained(const Modes *modes, int axis, int number)
{
    return number >= -modes->cut[axis] && number <= modes->cut[axis];
}

FORMULA int mode_number(const Modes *modes, Index at, int axis)
{
    if (axis == X)
        return number_at((int)at.j, modes->count[X]);
    const int row = modes->rows.first + (int)at.i;
    if (modes->grid.is_2d)
        return axis == Y ? row * FOLD + (int)at.k : 0;
    return axis == Y ? number_in_row(modes, row) : (int)at.k;
}

/* The way back, for a mode of the stored half. Its row may be another rank's. */
FORMULA Index place_of_mode(const Modes *modes, int mx, int my, int mz)
{
    const bool is_2d = modes->grid.is_2d;
    const Index at = {(is_2d ? my / FOLD : row_of(modes, my)) - modes->rows.first,
                      place_of(mx, modes->count[X]), is_2d ? my % FOLD : mz};
    return at;
}

/* False for a place of modes_extent that only pads. */
FORMULA bool is_mode(const Modes *modes, Index at)
{
    return !modes->grid.is_2d || mode_number(modes, at, Y) <= modes->cut[Y];
}

FORMULA double wavenumber(const Modes *modes, Index at, int axis)
{
    return modes->unit[axis] * mode_number(modes, at, axis);
}

/* How often a stored mode counts in a sum over all modes: most stand for -k too. */
FORMULA double mode_multiplicity(const Modes *modes, Index at)
{
    return mode_number(modes, at, last_axis(&modes->grid)) == 0 ? 1 : 2;
}
