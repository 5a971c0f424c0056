#include "spectral/modes/sphere.h"

#include <stdlib.h>
#include <string.h>

/* Lays this rank's rows out, and returns their elements. `tiles` may be NULL. */
static int64_t lay_out(const Modes *modes, int64_t *tiles)
{
    int64_t elements = 0;
    for (Index at = {0, 0, 0}; at.i < modes->rows.count; at.i++)
        for (at.k = 0; at.k < modes->pitch; at.k += TILE) {
            const int reach =
                reach_along(modes, X, 0, mode_number(modes, at, Y), mode_number(modes, at, Z));
            if (tiles)
                *tiles++ = elements + (int64_t)reach * TILE;
            elements += reach < 0 ? 0 : (2 * reach + 1) * TILE;
        }
    return elements;
}

void modes_pack(Modes *modes, Pool *pool)
{
    if (!modes->is_packed)
        return;
    const size_t bytes = (size_t)modes->rows.count * modes->pitch / TILE * sizeof *modes->tiles;
    int64_t *tiles = pool_take(pool, bytes);
    int64_t *here = tiles ? malloc(bytes + 1) : NULL;
    modes->tiles = tiles;
    const int first = MIN(modes->rows.first, modes->count[Y]);
    modes->packed_elements =
        packed_before(modes, first + modes->rows.count) - packed_before(modes, first) + TILE;
    if (here)
        lay_out(modes, here);
    if (tiles && pool->status == OK)
        pool->status = here ? device_copy_now(pool->device, tiles, here, bytes)
                            : FAIL(FAILED, "out of host memory");
    free(here);
}

/* The sums of the last grid are kept: the largest takes a second, and a plan asks many times. */
int64_t packed_before(const Modes *modes, int row)
{
    static _Thread_local struct {
        int key[4], rows;
        int64_t before[MAX_SIDE + 1];
    } known;
    const int *n = modes->grid.n;
    const int key[4] = {n[X], n[Y], n[Z], modes->grid.is_2d};
    if (memcmp(known.key, key, sizeof key) != 0)
        known.rows = 0;
    memcpy(known.key, key, sizeof key);
    for (Modes one = *modes; known.rows < row; known.rows++) {
        one.rows = (Slab){known.rows, 1};
        known.before[known.rows + 1] = known.before[known.rows] + lay_out(&one, NULL);
    }
    return known.before[row];
}

Modes modes_of_row(const Modes *modes, int row, int64_t *tiles)
{
    Modes one = *modes;
    one.rows = (Slab){row, 1};
    one.tiles = tiles;
    if (one.is_packed)
        one.packed_elements = lay_out(&one, tiles) + TILE;
    return one;
}

int row_length(const Modes *modes, int row)
{
    if (modes->grid.is_2d)
        return FOLD;
    return reach_along(modes, Z, 0, number_in_row(modes, row), 0) + 1;
}

int fullest_rank(const Grid *grid, int ranks)
{
    const Modes modes = modes_of(grid, DOUBLE, ranks, 0);
    int fullest = 0;
    int64_t most = 0;
    int64_t sum = 0;
    for (int row = 0; row < modes.count[Y] && modes.is_packed; row++) {
        sum = (row % modes.slab_width == 0 ? 0 : sum) + row_length(&modes, row);
        fullest = sum > most ? row / modes.slab_width : fullest;
        most = MAX(most, sum);
    }
    return fullest;
}
