/* Sorts the rows of a chunk of x-planes by the rank that holds them in the spectrum. */
#pragma once

#include "platform/base/variants.h"
#include "platform/exchange/slab.h"

typedef struct {
    void *chunk;    /* [planes][ny][row] */
    void *packed;   /* for each other rank in turn, [planes][its rows][row] */
    void *spectrum; /* [planes][own.count][row]: this rank's rows skip the packed buffer */
    int planes, ny, row;
    int width; /* of a full y-slab */
    Slab own;
    double factor; /* by which unpacking multiplies */
} Packing;

/* The rows in the packed buffer before those of another rank's slab. */
POINTWISE int64_t packed_rows_before(const Packing *packing, Slab theirs)
{
    const int own_before = theirs.first > packing->own.first ? packing->own.count : 0;
    return (int64_t)packing->planes * (theirs.first - own_before);
}

/* The extent is planes by ny by row. Rescaling works on the chunk in place. */
DECLARE_LOOP(pack_blocks, Packing)
DECLARE_LOOP(unpack_blocks, Packing)
DECLARE_LOOP(rescale_values, Packing)
