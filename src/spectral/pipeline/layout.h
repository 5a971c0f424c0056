/* Where a field lies between the x pass and the y pass.
 *
 * The x pass works on a rank's columns: complex [field][x][row][mz], for every x and its own rows
 * of my. The y pass works on a chunk of the rank's own x-planes, for every row. Its own rows it
 * reads and writes in the columns; the others arrive in a mailbox, [field][peer][plane][row][mz],
 * and leave from another. Every block has slab_width rows, so nothing is packed or unpacked.
 *
 * A sphere's rows end at its circle instead, so each rank's planes have a size of their own. */
#pragma once

#include "spectral/modes/modes.h"

/* Where the y pass finds a row of that cylinder, in bytes. */
typedef struct __attribute__((aligned(16))) {
    int64_t offset;       /* within a field of the columns, if it is this rank's, or of a mailbox */
    int32_t plane_stride; /* of its rank's rows */
    uint16_t length;      /* its retained mz */
    uint16_t is_own;
} RowPlace;

/* Strides are in bytes. */
typedef struct {
    char *values;
    int64_t plane_stride, field_stride;
    int row_stride;
    const RowPlace *places; /* by my, of either sign; NULL if rows are alike */
} Columns;

POINTWISE char *column_plane(const Columns *columns, int field, int x)
{
    return columns->values + field * columns->field_stride + x * columns->plane_stride;
}

POINTWISE void *column_row(const Columns *columns, int field, int x, int row)
{
    return column_plane(columns, field, x) + (int64_t)row * columns->row_stride;
}

/* Every row of some x-planes. */
typedef struct {
    Columns own, mailbox;
    int64_t peer_stride; /* within the mailbox, which has no block for this rank */
    int first_plane;
    int rank, width;
    uint32_t inverse_width; /* 2^31 / width, rounded up: a GPU divides slowly */
} Rows;

POINTWISE int mailbox_block(int rank, int peer)
{
    return peer - (peer > rank);
}

POINTWISE char *peer_block(const Rows *rows, int field, int peer)
{
    return column_plane(&rows->mailbox, field, 0) +
           mailbox_block(rows->rank, peer) * rows->peer_stride;
}

/* Where rows are alike. */
POINTWISE void *find_row(const Rows *rows, int field, int plane, int row)
{
    const int owner = (int)(((uint64_t)(uint32_t)row * rows->inverse_width) >> 31U);
    char *block =
        owner == rows->rank ? column_plane(&rows->own, field, 0) : peer_block(rows, field, owner);
    return block + (rows->first_plane + plane) * rows->own.plane_stride +
           (int64_t)(row - owner * rows->width) * rows->own.row_stride;
}

/* In three dimensions, the row of a retained my; or NULL if it ends before mz. */
POINTWISE void *find_row_of(const Modes *modes, const Rows *rows, int field, int plane, int my,
                            int mz)
{
    if (!MAY_BE_SPHERE || !modes->is_packed)
        return find_row(rows, field, plane, row_of(modes, my));
    const RowPlace place = rows->own.places[my];
    char *first =
        place.is_own ? column_plane(&rows->own, field, 0) : column_plane(&rows->mailbox, field, 0);
    return mz < place.length
               ? first + place.offset + (int64_t)(rows->first_plane + plane) * place.plane_stride
               : 0;
}

/* The same for the x pass, and one of this rank's rows. */
POINTWISE void *own_row(const Modes *modes, const Columns *columns, int field, int row)
{
    if (!MAY_BE_SPHERE || !columns->places)
        return column_row(columns, field, 0, row);
    return column_plane(columns, field, 0) +
           columns->places[number_in_row(modes, modes->rows.first + row)].offset;
}

/* The same rows, from a later plane on. */
POINTWISE Rows rows_from(Rows rows, int plane)
{
    rows.first_plane += plane;
    return rows;
}
