/* How a row of planes is shared out among ranks. */
#pragma once

#include "platform/base/common.h"

typedef struct {
    int first, count;
} Slab;

/* The planes that each rank takes until none are left: a multiple of `unit`. */
POINTWISE int slab_width(int planes, int ranks, int unit)
{
    return (int)round_up(divide_up(planes, ranks), unit);
}

/* Piece `number` of a slab that is cut into pieces of `width`. The last may be short or empty. */
POINTWISE Slab slab_piece(Slab whole, int width, int number)
{
    const int skipped = (int)MIN((int64_t)width * number, whole.count);
    const Slab piece = {whole.first + skipped, MIN(width, whole.count - skipped)};
    return piece;
}

POINTWISE Slab slab_of(int planes, int ranks, int rank)
{
    const Slab all = {0, planes};
    return slab_piece(all, slab_width(planes, ranks, 1), rank);
}
