/* A dataset's checksum is a sum, modulo 2^64, of one term for each number: a hash of its bits and
 * its place. So pieces add up to it in any order. docs/files.md has the same in NumPy. */
#pragma once

#include "io/hdf/pieces.h"

#include <mpi.h>

typedef struct {
    uint64_t checksum;
    uint64_t not_finite; /* real and imaginary parts count as numbers of their own */
} Tally;

/* Adds one piece, whose values are in a buffer as `array` has them. */
void tally_piece(const Array *array, const Piece *piece, const void *buffer, Tally *tally);
void tally_add(Tally *tally, Tally more);
/* Collective. Adds up the ranks' tallies. */
void tally_ranks(MPI_Comm comm, Tally *tally);
