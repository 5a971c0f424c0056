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
 * row is padded with zeros.
 *
 * Under phase shifts only the sphere within that box is retained. An Index means the same, but rows
 * go long with short, as 1, -1, cut, -cut, 2, -2, ..., 0, and memory is packed: each TILE
 * neighbouring mz are [mx from -reach to reach][TILE], as far as the first of them reaches. */
#pragma once

#include "platform/base/grid.h"
#include "platform/exchange/slab.h"

#include <math.h>

/* A kernel that is compiled for one case sets this, and leaves out what it does not need. */
#ifndef MAY_BE_SPHERE
#define MAY_BE_SPHERE 1
#endif

typedef struct {
    Grid grid;
    int cut[3];     /* the largest retained |m| */
    int count[3];   /* the stored array's sides: rows for Y, and a row's places for Z */
    double unit[3]; /* the wavenumber of m = 1 */
    int pitch;
    int slab_width;   /* the rows of a full slab */
    Slab rows;        /* this rank's */
    int plain_pairs;  /* the pairs of rows that rise one by one, before long goes with short */
    double sphere[3]; /* 1 / its radius², in mode numbers */

    /* The last two come from modes_pack, in sphere.h. */
    bool is_packed;
    const int64_t *tiles;    /* [row][tile]: the offset of mx = 0 */
    int64_t packed_elements; /* of a field; the last TILE are spare zeros */
} Modes;

enum { ROW_ALIGNMENT = 128 }; /* bytes: a GPU's cache line */
enum { FOLD = 16 };           /* checkpoints depend on it */

enum { TILE = 4 }; /* and on this */

/* A mode on the sphere itself, whose double alias would be retained, stays out however it rounds.
 */
POINTWISE bool is_in_sphere(const Modes *modes, int mx, int my, int mz)
{
    const double *weight = modes->sphere;
    return !MAY_BE_SPHERE || modes->grid.dealias != PHASE_SHIFT ||
           weight[Y] * my * my + weight[Z] * mz * mz + weight[X] * mx * mx < 1 - 1e-13;
}

/* The largest retained |m| along an axis, from a mode whose number on it is 0; or -1 for none. */
POINTWISE int reach_along(const Modes *modes, int axis, int mx, int my, int mz)
{
    if (!MAY_BE_SPHERE || modes->grid.dealias != PHASE_SHIFT)
        return modes->cut[axis];
    const double *weight = modes->sphere;
    const double left = 1 - (weight[X] * mx * mx + weight[Y] * my * my + weight[Z] * mz * mz);
    const int m = (int)sqrt(MAX(left, 0.0) / weight[axis]);
    return m - !is_in_sphere(modes, axis == X ? m : mx, axis == Y ? m : my, axis == Z ? m : mz);
}

POINTWISE Modes modes_within(const Grid *grid, const int cut[3], Precision precision, int ranks,
                             int rank)
{
    Modes modes;
    modes.grid = *grid;
    for (int axis = X; axis <= Z; axis++) {
        modes.cut[axis] = cut[axis];
        modes.count[axis] = (axis == Z ? 1 : 2) * modes.cut[axis] + 1;
        modes.unit[axis] = 2 * PI / grid->length[MIN(axis, last_axis(grid))];
        modes.sphere[axis] = 4.5 / grid->n[axis] / grid->n[axis];
    }
    modes.is_packed = grid->dealias == PHASE_SHIFT;
    modes.plain_pairs = modes.is_packed ? 0 : cut[Y];
    modes.tiles = 0;
    modes.packed_elements = 0;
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

/* Those of the two-thirds rule, 3|m| < n, with which no product aliases onto a retained mode; of
 * the one-half rule, 4|m| < n, with which no product of three does; or the sphere of radius √2 n /
 * 3, which has only single aliases. */
POINTWISE Modes modes_of(const Grid *grid, Precision precision, int ranks, int rank)
{
    int cut[3];
    for (int axis = X; axis <= Z; axis++)
        cut[axis] = (grid->n[axis] - 1) / (grid->dealias == ONE_HALF ? 4 : 3);
    const Modes cube = modes_within(grid, cut, precision, ranks, rank);
    for (int axis = X; axis <= Z; axis++)
        cut[axis] = reach_along(&cube, axis, 0, 0, 0);
    return modes_within(grid, cut, precision, ranks, rank);
}

/* 1 / Δx, or 0 for a flat axis, along which nothing varies and so nothing is carried. */
POINTWISE double inverse_spacing(const Modes *modes, int axis)
{
    return modes->cut[axis] > 0 ? modes->grid.n[axis] / modes->grid.length[axis] : 0;
}

POINTWISE int longest_cut(const Modes *modes)
{
    return MAX(modes->cut[X], MAX(modes->cut[Y], modes->cut[Z]));
}

/* This rank's modes, for a loop. */
POINTWISE Index modes_extent(const Modes *modes)
{
    const Index extent = {modes->rows.count, modes->count[X], modes->count[Z]};
    return extent;
}

/* The elements from one field to the next. */
POINTWISE int64_t modes_per_field(const Modes *modes)
{
    if (MAY_BE_SPHERE && modes->is_packed)
        return modes->packed_elements;
    return (int64_t)modes->rows.count * modes->count[X] * modes->pitch;
}

/* The mode number at a place among n that are in a transform's order, and the way back. */
POINTWISE int number_at(int place, int n)
{
    return 2 * place < n ? place : place - n;
}

POINTWISE int place_of(int number, int n)
{
    return number >= 0 ? number : number + n;
}

/* In three dimensions, the my of a global row, and the way back. */
POINTWISE int number_in_row(const Modes *modes, int row)
{
    if (row == 2 * modes->cut[Y])
        return 0;
    const int mixed = MAY_BE_SPHERE ? row / 2 - modes->plain_pairs : -1;
    const int size = mixed < 0        ? row / 2 + 1
                     : mixed % 2 == 0 ? modes->plain_pairs + mixed / 2 + 1
                                      : modes->cut[Y] - mixed / 2;
    return row % 2 == 0 ? size : -size;
}

POINTWISE int row_of(const Modes *modes, int my)
{
    if (my == 0)
        return 2 * modes->cut[Y];
    const int size = my > 0 ? my : -my;
    const int plain = modes->plain_pairs;
    const int pair = !MAY_BE_SPHERE || size <= plain
                         ? size - 1
                         : plain + MIN(2 * (size - plain - 1), 2 * (modes->cut[Y] - size) + 1);
    return 2 * pair + (my < 0);
}

POINTWISE bool is_retained(const Modes *modes, int axis, int number)
{
    return number >= -modes->cut[axis] && number <= modes->cut[axis];
}

POINTWISE int mode_number(const Modes *modes, Index at, int axis)
{
    if (axis == X)
        return number_at((int)at.j, modes->count[X]);
    const int row = modes->rows.first + (int)at.i;
    if (modes->grid.is_2d)
        return axis == Y ? row * FOLD + (int)at.k : 0;
    return axis == Y ? number_in_row(modes, row) : (int)at.k;
}

/* The way back, for a mode of the stored half. Its row may be another rank's. */
POINTWISE Index place_of_mode(const Modes *modes, int mx, int my, int mz)
{
    const bool is_2d = modes->grid.is_2d;
    const Index at = {(is_2d ? my / FOLD : row_of(modes, my)) - modes->rows.first,
                      place_of(mx, modes->count[X]), is_2d ? my % FOLD : mz};
    return at;
}

/* False for a place of modes_extent that only pads, or that is outside the sphere. */
POINTWISE bool is_mode(const Modes *modes, Index at)
{
    const int my = mode_number(modes, at, Y);
    return (!modes->grid.is_2d || my <= modes->cut[Y]) &&
           is_in_sphere(modes, mode_number(modes, at, X), my, mode_number(modes, at, Z));
}

/* For a place that is a mode. */
POINTWISE int64_t retained_offset(const Modes *modes, Index at)
{
    if (!MAY_BE_SPHERE || !modes->is_packed)
        return (at.i * modes->count[X] + at.j) * modes->pitch + at.k;
    const int place = (int)at.k;
    return modes->tiles[at.i * (modes->pitch / TILE) + place / TILE] +
           mode_number(modes, at, X) * TILE + place % TILE;
}

/* For any place of modes_extent. One that is no mode holds a zero, and must keep it. */
POINTWISE int64_t mode_offset(const Modes *modes, Index at)
{
    if (MAY_BE_SPHERE && modes->is_packed && !is_mode(modes, at))
        return modes->packed_elements - 1;
    return retained_offset(modes, at);
}

POINTWISE double wavenumber(const Modes *modes, Index at, int axis)
{
    return modes->unit[axis] * mode_number(modes, at, axis);
}

/* How often a stored mode counts in a sum over all modes: most stand for -k too. */
POINTWISE double mode_multiplicity(const Modes *modes, Index at)
{
    return mode_number(modes, at, last_axis(&modes->grid)) == 0 ? 1 : 2;
}
