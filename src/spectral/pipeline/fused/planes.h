/* The fused y and z passes, a batch of planes at a time. */
#pragma once

#include "spectral/pipeline/fused/kernels.h"

typedef struct {
    const Setup *setup;
    const FusedKernels *kernels;
    int batch_planes;
    /* Between the y passes and the z pass: complex [field][plane][line][pitch]. */
    void *inputs;
    int64_t field_stride; /* in elements */
    int pitch;
    void *y_roots, *z_roots;
} FusedPlanes;

extern const PlanePasses fused_plane_passes;

Status fused_planes_open(FusedPlanes *fused, const Setup *setup, const FusedKernels *kernels,
                         int chunk_planes, Pool *pool);
/* Whether its kernels and its batch, which are made for the stage, serve a trip. */
bool fused_planes_serve(const FusedPlanes *fused, const Trip *trip);
