#include "spectral/fft/layout.h"

/* The two shares of a slab come to less than a tenth of it. Smaller buffers than the least would
 * save nothing that matters, and cost time. */
enum { PACKED_SHARE = 16, WORK_SHARE = 40 };
#define LEAST_BUFFER_BYTES (4 * MIB)

static int row_of(const TransformShape *shape)
{
    return shape->real ? shape->grid.n[Z] / 2 + 1 : shape->grid.n[Z];
}

/* Each chunk costs a wait, so they are as large as the packed buffer may be. */
static int choose_chunk_planes(int slab_planes, size_t plane_bytes, int ranks)
{
    if (ranks == 1)
        return slab_planes;
    const int64_t chunks = divide_up((int64_t)PACKED_SHARE * (ranks - 1), ranks);
    return (int)MAX(divide_up(slab_planes, chunks), divide_up(LEAST_BUFFER_BYTES, plane_bytes));
}

Layout transform_layout(const TransformShape *shape, int ranks, int rank)
{
    const int *n = shape->grid.n;
    Layout layout = {
        .x = slab_of(n[X], ranks, rank), .y = slab_of(n[Y], ranks, rank), .row = row_of(shape)};
    layout.row_bytes = layout.row * complex_bytes(shape->precision);
    layout.plane_bytes = layout.row_bytes * n[Y];
    layout.field_bytes = layout.plane_bytes * layout.x.count;
    layout.spectrum_bytes = layout.row_bytes * layout.y.count * n[X];

    const int widest = slab_width(n[X], ranks, 1);
    const int wanted = shape->chunk_planes > 0
                           ? shape->chunk_planes
                           : choose_chunk_planes(widest, layout.plane_bytes, ranks);
    layout.chunk_planes = MIN(wanted, widest);
    layout.chunk_count = (int)divide_up(widest, layout.chunk_planes);
    layout.packed_bytes = layout.row_bytes * (n[Y] - layout.y.count) * layout.chunk_planes;
    layout.work_allowance = MAX(layout.plane_bytes * widest / WORK_SHARE, LEAST_BUFFER_BYTES);
    return layout;
}

Bytes transform_bytes(const TransformShape *shape, DeviceKind device, int ranks)
{
    /* The last rank keeps the fewest rows, and so packs the most. */
    const Layout last = transform_layout(shape, ranks, ranks - 1);
    return (Bytes){.device = last.packed_bytes + (device == GPU ? last.work_allowance : 0)};
}

LocalShape local_shape_of(const TransformShape *shape, int dimensions, int64_t count, bool forward)
{
    static const TransformKind kinds[2][2] = {{COMPLEX_INVERSE, COMPLEX_FORWARD},
                                              {REAL_INVERSE, REAL_FORWARD}};
    const int *n = shape->grid.n;
    const int64_t row = row_of(shape);
    const int64_t size = row * n[Y] * (dimensions == 3 ? n[X] : 1);
    const int per_complex = shape->real ? 2 : 1;
    const LocalLayout modes = {1, row, size};
    const LocalLayout points = {1, per_complex * row, per_complex * size};
    LocalShape local = {.kind = kinds[shape->real][forward],
                        .precision = shape->precision,
                        .dimensions = dimensions,
                        .count = count,
                        .in = forward ? points : modes,
                        .out = forward ? modes : points,
                        .in_place = true,
                        .unaligned = dimensions == 2 && shape->precision == SINGLE && size % 2};
    for (int axis = 0; axis < dimensions; axis++)
        local.n[axis] = n[3 - dimensions + axis];
    return local;
}
