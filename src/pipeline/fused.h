/* The passes as Whorl's own GPU kernels, one for each pass, in fused/. */
#pragma once

#include "pipeline/passes.h"

enum { SHORTEST_FUSED_SIDE = 64, LONGEST_FUSED_SIDE = 4096 };

typedef struct {
    const Setup *setup;
    int batch_planes;
    /* Between the y passes and the z pass: complex [field][plane][y][mz]. */
    void *fields, *products;
    int64_t field_stride; /* in elements */
    /* For each axis of n points, and each span s = n, n/2, ...: exp(-2 pi i k / s) at s/2 + k. */
    void *roots[3];
} Fused;

extern const Passes fused_passes;

/* No kernel keeps more than three lines, with their padding, for a line that it works on. */
static inline size_t fused_shared_bytes(Precision precision, int side)
{
    return complex_bytes(precision) * (3 * side + side / 16);
}

/* BAD_INPUT, with the reason, if the kernels cannot serve this setup. */
Status fused_serves(const Setup *setup);

Status fused_open(Fused *fused, const Setup *setup, int chunk_planes, Pool *pool);

BEGIN_C
typedef Status XInverse(const Fused *fused, const void *fields, int field_count);
typedef Status YInverse(const Fused *fused, const Rows *rows, int planes, int field_count);
typedef Status ZProducts(const Fused *fused, const ProductGroup *group, int planes,
                         double *cfl_rate);
typedef Status YForward(const Fused *fused, const Rows *rows, int planes);
typedef Status XForward(const Fused *fused, const Update *update);

XInverse x_inverse_gpu_double, x_inverse_gpu_single;
YInverse y_inverse_gpu_double, y_inverse_gpu_single;
ZProducts z_products_gpu_double, z_products_gpu_single;
YForward y_forward_gpu_double, y_forward_gpu_single;
XForward x_forward_gpu_double, x_forward_gpu_single;
END_C
