/* Where a field lies between the x pass and the y pass.
 *
 * The x pass works on a rank's columns: complex [field][x][row][mz], for every x and its own rows
 * of my. The y pass works on a chunk of the rank's own x-planes, for every row. Its own rows it
 * reads and writes in the columns; the others arrive in a mailbox, [field][peer][plane][row][mz],
 * and leave from another. Every block has slab_width rows, so nothing is packed or unpacked. */
#pragma once

#include "equations/modes.h"

/* Strides are in bytes. */
typedef struct {
    char *values;
    int64_t plane_stride, field_stride;
    int row_stride;
} Columns;

FORMULA void *column_row(const Columns *columns, int field, int x, int row)
{
    return columns->values + field * columns->field_stride + x * columns->plane_stride +
           (int64_t)row * columns->row_stride;
}

/* Every row of some x-planes. */
typedef struct {
    Columns own, mailbox;
    int64_t peer_stride; /* within the mailbox, which has no block for this rank */
    int rank, width;
    uint32_t inverse_width; /* 2^31 / width, rounded up: a GPU divides slowly */
} Rows;

FORMULA void *find_row(const Rows *rows, int field, int plane, int row)
{
    const int owner = (int)(((uint64_t)(uint32_t)row * rows->inverse_width) >> 31U);
    const int within = row - owner * rows->width;
    char *own = (char *)column_row(&rows->own, field, plane, 0);
    char *mail = (char *)column_row(&rows->mailbox, field, plane, 0) +
                 (owner - (owner > rows->rank)) * rows->peer_stride;
    return (owner == rows->rank ? own : mail) + (int64_t)within * rows->own.row_stride;
}

/* The same rows, from a later plane on. */
FORMULA Rows rows_from(Rows rows, int plane)
{
    rows.own.values = (char *)column_row(&rows.own, 0, plane, 0);
    rows.mailbox.values = (char *)column_row(&rows.mailbox, 0, plane, 0);
    return rows;
}
