/* One column of a field's modes: the Chebyshev series of one ky and kz. Only kernels include
 * this. */
#pragma once

#include "platform/base/loop.h"
#include "solver/chebyshev/chebyshev.h"
#include "solver/chebyshev/wide.h"
#include "spectral/modes/vectors.h"

typedef struct {
    double ky, kz, k_squared;
    bool is_mean; /* it holds the plane averages */
    bool is_mode; /* and not padding */
    int count, pitch;
    int64_t first, field_stride;
} WallColumn;

POINTWISE WallColumn column_at(const Modes *modes, int64_t row, int64_t k)
{
    const Index at = {row, 0, k};
    WallColumn column;
    column.ky = wavenumber(modes, at, Y);
    column.kz = wavenumber(modes, at, Z);
    column.k_squared = column.ky * column.ky + column.kz * column.kz;
    column.is_mean = column.k_squared == 0;
    column.is_mode = is_mode(modes, at);
    column.count = modes->count[X];
    column.pitch = modes->pitch;
    column.first = row * column.count * column.pitch + k;
    column.field_stride = modes_per_field(modes);
    return column;
}

POINTWISE int64_t offset_of(const WallColumn *column, int field, int n)
{
    return field * column->field_stride + column->first + (int64_t)n * column->pitch;
}

/* Zero outside the series. */
POINTWISE Complex coefficient(const WallColumn *column, const void *fields, int field, int n)
{
    return n >= 0 && n < column->count ? ((const Complex *)fields)[offset_of(column, field, n)]
                                       : complex_of(0, 0);
}

/* The highest degree of a parity. */
POINTWISE int top_degree(const WallColumn *column, int parity)
{
    return column->count - 1 - (column->count - 1 + parity) % 2;
}

POINTWISE Vector along_walls(const WallColumn *column)
{
    const double k[3] = {0, column->ky, column->kz};
    return vector_of(k);
}
