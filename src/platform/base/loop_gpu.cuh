/* The GPU's side of loop.h. */
#pragma once

#include "platform/base/atomics.h"
#include "platform/base/cuda_status.h"
#include "platform/base/device.h"
#include "platform/base/grid.h"

namespace
{

constexpr int LOOP_THREADS = 256;
constexpr int MAX_GRID_Y = 65535;
constexpr int PARTS = 8; /* blocks that share one plane of a reduction */

__device__ inline Index place_in_plane(Index extent, int64_t i, unsigned place)
{
    const unsigned j = place / (unsigned)extent.k;
    return {i, j, place - j * (unsigned)extent.k};
}

template <class Arguments, void (*formula)(const Arguments *, Index)>
__global__ void loop_kernel(Index extent, int64_t first, ARGUMENTS(Arguments) arguments)
{
    const unsigned place = blockIdx.x * LOOP_THREADS + threadIdx.x;
    if (place < extent.j * extent.k)
        formula(&arguments, place_in_plane(extent, first + blockIdx.y, place));
}

template <class Arguments, void (*formula)(const Arguments *, Index, double *), int SUMS, int WIDTH>
__global__ void reduction_kernel(Index extent, int64_t first, ARGUMENTS(Arguments) arguments,
                                 double *partials)
{
    double totals[WIDTH] = {};
    for (unsigned place = blockIdx.x * LOOP_THREADS + threadIdx.x; place < extent.j * extent.k;
         place += PARTS * LOOP_THREADS)
        formula(&arguments, place_in_plane(extent, first + blockIdx.y, place), totals);

    __shared__ double warps[LOOP_THREADS / WARP][WIDTH];
#pragma unroll
    for (int i = 0; i < WIDTH; i++) {
        const double total = combine_warp(totals[i], i < SUMS);
        if (threadIdx.x % WARP == 0)
            warps[threadIdx.x / WARP][i] = total;
    }
    __syncthreads();
    for (int i = threadIdx.x; i < WIDTH; i += LOOP_THREADS) {
        double total = 0;
        for (const auto &warp : warps)
            total = combine(total, warp[i], i < SUMS);
        partials[(blockIdx.y * PARTS + blockIdx.x) * WIDTH + i] = total;
    }
}

inline Status check_extent(Index extent)
{
    if (extent.j * extent.k <= INT32_MAX)
        return OK;
    return FAIL(FAILED, "a plane of %ld x %ld is too large for a kernel", extent.j, extent.k);
}

template <class Arguments, void (*formula)(const Arguments *, Index)>
Status launch_loop(const Device *device, Index extent, const Arguments *arguments)
{
    TRY(check_extent(extent));
    const unsigned blocks = divide_up(extent.j * extent.k, LOOP_THREADS);
    for (int64_t first = 0; first < extent.i && blocks > 0; first += MAX_GRID_Y)
        loop_kernel<Arguments, formula>
            <<<dim3(blocks, MIN(extent.i - first, MAX_GRID_Y)), LOOP_THREADS, 0,
               (cudaStream_t)device->stream>>>(extent, first, *arguments);
    return CUDA(cudaGetLastError());
}

template <class Arguments, void (*formula)(const Arguments *, Index, double *), int SUMS, int WIDTH>
Status launch_reduction(const Device *device, Index extent, const Arguments *arguments,
                        double *planes)
{
    TRY(check_extent(extent));
    constexpr int MAX_PLANES = DEVICE_PARTIALS / (PARTS * WIDTH);
    for (int64_t first = 0; first < extent.i; first += MAX_PLANES) {
        const int count = MIN(extent.i - first, MAX_PLANES);
        reduction_kernel<Arguments, formula, SUMS, WIDTH>
            <<<dim3(PARTS, count), LOOP_THREADS, 0, (cudaStream_t)device->stream>>>(
                extent, first, *arguments, device->partials);
        TRY(CUDA(cudaGetLastError()));
        TRY(device_wait(device));
        for (int i = 0; i < count; i++)
            combine_rows(device->partials + i * PARTS * WIDTH, PARTS, SUMS, WIDTH - SUMS,
                         planes + (first + i) * WIDTH);
    }
    return OK;
}

} // namespace

#define LOOP(name, Arguments, formula)                                                             \
    Status VARIANT(name)(const Device *device, Index extent, const Arguments *arguments)           \
    {                                                                                              \
        return launch_loop<Arguments, formula>(device, extent, arguments);                         \
    }

#define LINE_LOOP(name, Arguments, formula)                                                        \
    POINTWISE void name##_place(const Arguments *arguments, Index at)                              \
    {                                                                                              \
        formula(arguments, at, at.k + 1);                                                          \
    }                                                                                              \
    LOOP(name, Arguments, name##_place)

#define REDUCTION(name, Arguments, formula, sums, maxima)                                          \
    Status VARIANT(name)(const Device *device, Index extent, const Arguments *arguments,           \
                         double *planes)                                                           \
    {                                                                                              \
        return launch_reduction<Arguments, formula, (sums), (sums) + (maxima)>(device, extent,     \
                                                                               arguments, planes); \
    }
