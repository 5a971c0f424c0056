/* CUDA's errors as a Status. */
#pragma once

#include "platform/base/status.h"

#include <cuda_runtime_api.h>

static inline Status cuda_status(cudaError_t error, const char *call)
{
    return error == cudaSuccess ? OK : FAIL(FAILED, "%s: %s", call, cudaGetErrorString(error));
}

#define CUDA(call) cuda_status(call, #call)
