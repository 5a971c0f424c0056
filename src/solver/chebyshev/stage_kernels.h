/* The three passes of an update between walls (see stage.h). */
#pragma once

#include "platform/base/variants.h"
#include "solver/chebyshev/stage.h"

typedef struct {
    /* The right-hand sides, over the modes. The scalars' rows follow one another. */
    Status (*gather_velocity)(const Device *, Index, const WallStage *);
    Status (*gather_scalars)(const Device *, Index, const WallStage *);
    /* Over the unknowns, both parities of each row, and mz. */
    Status (*solve)(const Device *, Index, const WallStage *);
    /* Likewise, with an extent.i of 1. */
    Status (*update_velocity)(const Device *, Index, const WallStage *);
    /* As gather_scalars. */
    Status (*update_scalars)(const Device *, Index, const WallStage *);
} WallStageKernels;

DECLARE_VARIANTS(WallStageKernels, wall_stage_kernels)
