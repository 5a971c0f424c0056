#include "tools/health/health_kernels.h"

#include "platform/base/loop.h"

POINTWISE Real squared(double value)
{
    return (Real)(value * value);
}

POINTWISE void fill_pair(const Vectors *vectors, Index at)
{
    const int64_t pair = at.i * vectors->row_pairs + at.k;
    const double first = PI * random_entry(0, 2 * pair);
    const double second = PI * random_entry(0, 2 * pair + 1);
    ((Complex *)vectors->a)[pair] = complex_of(squared(sin(first)), squared(sin(second)));
    ((Complex *)vectors->b)[pair] = complex_of(squared(cos(first)), squared(cos(second)));
}

POINTWISE void add_pair(const Vectors *vectors, Index at)
{
    const int64_t pair = at.i * vectors->row_pairs + at.k;
    ((Complex *)vectors->sum)[pair] =
        add(((const Complex *)vectors->a)[pair], ((const Complex *)vectors->b)[pair]);
}

POINTWISE Real *entry(const Matrix *matrix, int64_t row, int64_t column)
{
    return (Real *)matrix->values + column * matrix->rows + row;
}

POINTWISE void fill_entry(const Matrix *matrix, Index at)
{
    *entry(matrix, at.k, at.i) = (Real)random_entry(matrix->seed, at.i * matrix->rows + at.k);
}

POINTWISE void multiply_entry(const Product *product, Index at)
{
    Real sum = 0;
    for (int64_t term = 0; term < product->a.columns; term++)
        sum += *entry(&product->a, at.k, term) * *entry(&product->b, term, at.i);
    *entry(&product->c, at.k, at.i) = sum;
}

LOOP(fill_squares, Vectors, fill_pair)
LOOP(add_vectors, Vectors, add_pair)
LOOP(fill_matrix, Matrix, fill_entry)
LOOP(multiply_matrices, Product, multiply_entry)
