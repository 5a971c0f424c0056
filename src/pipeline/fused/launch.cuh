/* From a side that is known at run time to the kernel that was compiled for it. */
#pragma once

#include "base/loop.h"
#include "pipeline/fused.h"
#include "pipeline/fused/transform.cuh"

extern __shared__ __align__(16) char shared_memory[];

/* Calls launch(side), with the side as a constant. fused_serves has checked it. */
template <int SIDE = SHORTEST_FUSED_SIDE, class Launch>
static Status for_side(int side, Launch launch)
{
    if (side == SIDE)
        return launch(Constant<SIDE>());
    if constexpr (SIDE < LONGEST_FUSED_SIDE)
        return for_side < SIDE % 3 == 0 ? SIDE / 3 * 4 : SIDE / 2 * 3 > (side, launch);
    return FAIL(FAILED, "no fused kernel has a side of %d", side);
}

template <class... Parameters, class... Arguments>
static Status launch(const Fused *fused, void (*kernel)(Parameters...), dim3 blocks, dim3 threads,
                     size_t shared_bytes, const Arguments &...arguments)
{
    if (blocks.x == 0)
        return OK;
    TRY(CUDA(cudaFuncSetAttribute((const void *)kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                  (int)shared_bytes)));
    const auto stream = (cudaStream_t)fused->setup->device->stream;
    kernel<<<blocks, threads, shared_bytes, stream>>>(arguments...);
    return CUDA(cudaGetLastError());
}

/* Starts a cache line on its way from memory, without taking a register for it. */
DEVICE void prefetch(const void *address)
{
    asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
}
