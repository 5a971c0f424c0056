/* What lets a few neighbouring GPU threads share one place of a loop, so that they read a line of
 * points in one access. A CPU has one lane, which takes every point. */
#pragma once

#include "platform/base/real.h"

#ifdef __CUDACC__
#define LANES(points) ((points) > 4 ? 8 : 4)
#else
#define LANES(points) 1
#endif

/* The first lane gets the sum. */
POINTWISE Real sum_of_lanes(Real value, int lanes)
{
    for (int distance = lanes / 2; distance > 0; distance /= 2) {
#ifdef __CUDA_ARCH__
        value += __shfl_down_sync(~0U, value, distance);
#endif
    }
    return value;
}

/* Returns the counter's value, and raises it. Who gets which number is a matter of chance. */
POINTWISE uint32_t take_number(uint32_t *counter)
{
#ifdef __CUDA_ARCH__
    return atomicAdd(counter, 1U);
#else
    return (*counter)++;
#endif
}
