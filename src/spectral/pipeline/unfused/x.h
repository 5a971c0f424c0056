/* The unfused x passes, a group of rows at a time. */
#pragma once

#include "spectral/pipeline/unfused/plans.h"
#include "spectral/pipeline/unfused/unfused_kernels.h"

typedef struct {
    const Setup *setup;
    RowGroup group;
    LocalPlan *plans[2];
    size_t work_bytes; /* that it needs at the setup's plan_work */
} UnfusedX;

extern const XPasses unfused_x_passes;

/* It is to be closed whatever the status. */
Status unfused_x_open(UnfusedX *unfused, const Setup *setup, Pool *pool);
void unfused_x_close(UnfusedX *unfused);
