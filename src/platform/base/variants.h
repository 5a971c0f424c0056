/* How code that is compiled once reaches kernels that are compiled for each device and precision.
 *
 * A kernel file ends in a table, `const FlowKernels VARIANT(flow_kernels) = {...}`. Its header
 * says `DECLARE_VARIANTS(FlowKernels, flow_kernels)`, which declares the four tables and the
 * function `flow_kernels(kind, precision)` that picks one. */
#pragma once

#include "platform/base/device.h"
#include "platform/base/grid.h"

#if defined(__CUDACC__) && defined(WHORL_SINGLE)
#define VARIANT(table) table##_gpu_single
#elif defined(__CUDACC__)
#define VARIANT(table) table##_gpu_double
#elif defined(WHORL_SINGLE)
#define VARIANT(table) table##_cpu_single
#else
#define VARIANT(table) table##_cpu_double
#endif

#ifdef WHORL_HAS_CUDA
#define IF_CUDA(table) (&(table))
#else
#define IF_CUDA(table) NULL
#endif

#define DECLARE_VARIANTS(Table, table)                                                             \
    BEGIN_C                                                                                        \
    extern const Table table##_cpu_double, table##_cpu_single;                                     \
    extern const Table table##_gpu_double, table##_gpu_single;                                     \
    END_C                                                                                          \
    static inline const Table *table(DeviceKind kind, Precision precision)                         \
    {                                                                                              \
        const Table *const tables[2][2] = {                                                        \
            {&table##_cpu_double, &table##_cpu_single},                                            \
            {IF_CUDA(table##_gpu_double), IF_CUDA(table##_gpu_single)}};                           \
        return tables[kind][precision];                                                            \
    }
