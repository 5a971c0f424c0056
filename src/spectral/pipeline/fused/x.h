/* The fused x passes. */
#pragma once

#include "spectral/pipeline/fused/kernels.h"

typedef struct {
    const Setup *setup;
    const FusedKernels *kernels;
    void *roots;
} FusedX;

extern const XPasses fused_x_passes;

Status fused_x_open(FusedX *fused, const Setup *setup, const FusedKernels *kernels, Pool *pool);
