/* The loops that make the checks' operands, and the vector addition. */
#pragma once

#include "platform/base/random.h"
#include "platform/base/variants.h"

/* A loop's place is a pair of values, which a GPU loads at once: pair i * extent.k + k. */
typedef struct {
    void *a, *b, *sum;
    int64_t row_pairs; /* extent.k */
} Vectors;

/* Stored by columns, as in BLAS. A loop's extent is {columns, 1, rows}. */
typedef struct {
    void *values;
    int64_t rows, columns;
    uint64_t seed;
} Matrix;

/* c = a b */
typedef struct {
    Matrix a, b, c;
} Product;

/* Uniform in (-1, 1). No step rounds, so every device gets the same bits. */
POINTWISE double random_entry(uint64_t seed, int64_t place)
{
    return 2 * random_uniform(random_key(seed, place)) - 1;
}

POINTWISE Index matrix_extent(const Matrix *matrix)
{
    const Index extent = {matrix->columns, 1, matrix->rows};
    return extent;
}

DECLARE_LOOP(fill_squares, Vectors)
DECLARE_LOOP(add_vectors, Vectors)
DECLARE_LOOP(fill_matrix, Matrix)
DECLARE_LOOP(multiply_matrices, Product)
