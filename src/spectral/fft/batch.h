/* A batch of in-place transforms, run in as few pieces as keep its work area within an allowance.
 */
#pragma once

#include "spectral/fft/local.h"

/* A zeroed one is empty. */
typedef struct {
    LocalPlan *piece, *rest;
    int64_t pieces;     /* whole ones, before the rest */
    size_t piece_bytes; /* from one piece to the next */
    size_t work_bytes;  /* over the allowance only if smaller pieces would need no less */
} BatchedPlan;

/* Whatever this returns, end with batch_destroy. */
Status batch_create(const Device *device, LocalShape shape, size_t allowance, BatchedPlan *batch);
void batch_destroy(BatchedPlan *batch);

Status batch_run(const BatchedPlan *batch, void *values, void *work);
