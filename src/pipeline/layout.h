/* Where a field lies between the x pass and the y pass.
 *
 * The x pass works on a rank's columns: complex [field][x][row][mz], for every x and its own rows
 * of my. The y pass works on a chunk of the rank's own x-planes, for every row. Its own rows it
 * reads and writes in the columns; the others arrive in a mailbox, [field][peer][plane][row][mz],
 * and leave from another. Every block has slab_width rows, so nothing is packed or unpacked.
 *
 * A sphere's rows end at its circle instead, so each rank's planes have a size of their own. */
#pragma once

#include "equations/modes.h"

/* Of a row of that cylinder, in bytes: where it starts in its rank's plane, and that plane's size.
 */
typedef struct {
    int64_t offset, plane_stride;
} RowPlace;

/* Strides are in bytes. */
typedef struct {
    char *values;
    int64_t plane_stride, field_stride;
    int row_stride;
    const RowPlace *places; /* on the device, from this rank's first row; NULL if rows are alike */
} Columns;

FORMULA char *column_plane(const Columns *columns, int field, int x)
{
    return columns->values + field * columns->field_stride + x * columns->plane_stride;
}

FORMULA void *column_row(const Columns *columns, int field, int x, int row)
{
    return column_plane(columns, field, x) + (MAY_BE_SPHERE && columns->places
                                                  ? columns->places[row].offset
                                                  : (int64_t)row * columns->row_stride);
}

/* Every row of some x-planes. */
typedef struct {
    Columns own, mailbox; /* the latter's places start at the first global row */
    int64_t peer_stride;  /* within the mailbox, which has no block for this rank */
    int first_plane;
    int rank, width;
    uint32_t inverse_width; /* 2^31 / width, rounded up: a GPU divides slowly */
} Rows;

FORMULA char *peer_block(const Rows *rows, int field, int peer)
{
    return column_plane(&rows->mailbox, field, 0) +
           (peer - (peer > rows->rank)) * rows->peer_stride;
}

FORMULA void *find_row(const Rows *rows, int field, int plane, int row)
{
    const int owner = (int)(((uint64_t)(uint32_t)row * rows->inverse_width) >> 31U);
    RowPlace place = {(int64_t)(row - owner * rows->width) * rows->own.row_stride,
                      rows->own.plane_stride};
    if (MAY_BE_SPHERE && rows->mailbox.places)
        place = rows->mailbox.places[row];
    char *block =
        owner == rows->rank ? column_plane(&rows->own, field, 0) : peer_block(rows, field, owner);
    return block + (rows->first_plane + plane) * place.plane_stride + place.offset;
}

/* The same rows, from a later plane on. */
FORMULA Rows rows_from(Rows rows, int plane)
{
    rows.first_plane += plane;
    return rows;
}
