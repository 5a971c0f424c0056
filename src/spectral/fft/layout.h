/* Where a distributed transform keeps its values. Nothing here needs a device or MPI. */
#pragma once

#include "platform/base/pool.h"
#include "platform/exchange/slab.h"
#include "spectral/fft/local.h"

typedef struct {
    Grid grid;
    Precision precision;
    bool real;
    bool unscaled_inverse;
    int chunk_planes; /* x-planes that travel together; 0 to choose */
} TransformShape;

typedef struct {
    Slab x;  /* the field is [x.count][ny][row] */
    Slab y;  /* the spectrum is [nx][y.count][row] */
    int row; /* complex values along z; a real field's rows are padded to match */
    int chunk_planes, chunk_count;
    size_t row_bytes, plane_bytes, field_bytes, spectrum_bytes;
    size_t packed_bytes;   /* what one chunk sends to other ranks */
    size_t work_allowance; /* for the plans' work area */
} Layout;

Layout transform_layout(const TransformShape *shape, int ranks, int rank);

/* The most that a rank's transform takes, besides the field, the spectrum and the exchange. */
Bytes transform_bytes(const TransformShape *shape, DeviceKind device, int ranks);

/* In-place transforms over the last 2 or 3 axes of `count` planes or volumes. */
LocalShape local_shape_of(const TransformShape *shape, int dimensions, int64_t count, bool forward);
