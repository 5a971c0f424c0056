/* Updates of memory that all threads of a kernel share. Their results do not depend on the order.
 */
#pragma once

#include "platform/base/totals.h"

enum { WARP = 32 };

POINTWISE void add_count(uint64_t *counter, uint64_t count)
{
#ifdef __CUDA_ARCH__
    atomicAdd((unsigned long long *)counter, (unsigned long long)count);
#else
    *counter += count;
#endif
}

POINTWISE void raise_to(double *maximum, double value)
{
#ifdef __CUDA_ARCH__
    /* Without their sign, doubles sort as their bits do, with NaN on top. */
    const unsigned long long bits = __double_as_longlong(value) & ~(1ULL << 63);
    if (bits > *(unsigned long long *)maximum)
        atomicMax((unsigned long long *)maximum, bits);
#else
    *maximum = larger(*maximum, value);
#endif
}

#ifdef __CUDACC__
/* The result is in the warp's first lane. */
__device__ inline double combine_warp(double value, bool is_sum)
{
    for (int distance = WARP / 2; distance > 0; distance /= 2)
        value = combine(value, __shfl_down_sync(~0U, value, distance), is_sum);
    return value;
}
#endif
