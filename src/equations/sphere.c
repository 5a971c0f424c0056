#include "equations/sphere.h"

#include <stdlib.h>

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
    modes->packed_elements = lay_out(modes, here) + TILE;
    if (tiles && pool->status == OK)
        pool->status = here ? device_copy_now(pool->device, tiles, here, bytes)
                            : FAIL(FAILED, "out of host memory");
    free(here);
}

int64_t packed_before(const Modes *modes, int row)
{
    Modes earlier = *modes;
    earlier.rows = (Slab){0, row};
    return lay_out(&earlier, NULL);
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
