/* How a part of an array is cut into pieces of bounded size, each one run of the part's values. */
#pragma once

#include "platform/base/array.h"

/* The most that a piece holds, which is also the host memory that reading or writing takes. MPI-IO
 * can fail near 2 GiB. Tests lower it, but not below one padded line. */
extern size_t piece_bytes;

/* A block of an array. A single value counts as an array of one. */
typedef struct {
    int axes;
    int64_t first[MAX_AXES], count[MAX_AXES];
    int64_t skipped; /* the part's values before it */
    int64_t values;
} Piece;

typedef struct {
    Piece whole;
    int axis;      /* a piece is one deep in the axes before this, and whole in those after */
    int64_t depth; /* along that axis */
    int64_t count;
    size_t bytes; /* enough for any one of them, in double precision */
} Pieces;

Pieces pieces_of(const Array *array, const Part *part);
/* Past the last, a piece has no values. */
Piece piece_at(const Pieces *pieces, int64_t number);
/* Where in the whole array a piece's value number `value` lies. */
int64_t place_in_array(const Array *array, const Piece *piece, int64_t value);

/* Gives a piece in a host buffer the stored precision. The buffer has room for the wider one. */
void piece_convert(const Piece *piece, const Array *stored, Precision given, void *buffer);

/* Copy a piece between a part's memory and an unpadded host buffer, and wait. */
Status piece_fetch(const Piece *piece, const Part *part, size_t value_size, void *buffer);
Status piece_place(const Piece *piece, const Part *part, size_t value_size, const void *buffer);
