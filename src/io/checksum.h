/* A dataset's checksum is a sum, modulo 2^64, of one term for each number: a hash of its bits and
 * its place. So pieces add up to it in any order. docs/files.md has the same in NumPy. */
#pragma once

#include "io/pieces.h"

/* The terms of one piece, whose values are in a buffer as `array` has them. */
uint64_t piece_checksum(const Array *array, const Piece *piece, const void *buffer);
