/* What lets one header serve both C and CUDA C++. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __CUDACC__
#define BEGIN_C extern "C" {
#define END_C }
/* A function that host code, a CPU loop and a GPU kernel may all call. */
#define POINTWISE static __host__ __device__ __forceinline__
/* One whose result may also size a kernel's arrays. */
#define CONSTANT_POINTWISE POINTWISE constexpr
#else
#define BEGIN_C
#define END_C
#define POINTWISE static inline
#define CONSTANT_POINTWISE POINTWISE
#endif

/* A kernel's parameter, whose address a formula may take without a copy being made. */
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 700
#define ARGUMENTS(Type) const Type
#else
#define ARGUMENTS(Type) const __grid_constant__ Type
#endif

/* In a batch (see batch.h) a kernel's parameter is this, and each layer of its blocks is a member.
 */
enum { MAX_BATCH = 64 };

typedef struct {
    const char *arguments;
    uint32_t offsets[MAX_BATCH];
} MemberTable;

#define MEMBER_ARGUMENTS(Type, table)                                                              \
    (*(const Type *)__builtin_assume_aligned((table).arguments + (table).offsets[blockIdx.z], 64))

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

#define PI 3.14159265358979323846
#define MIB ((size_t)1 << 20)
#define GIB ((size_t)1 << 30)

POINTWISE int64_t divide_up(int64_t count, int64_t unit)
{
    return (count + unit - 1) / unit;
}

POINTWISE int64_t round_up(int64_t count, int64_t unit)
{
    return divide_up(count, unit) * unit;
}

/* Unlike fmax, this keeps a NaN, so that a maximum cannot hide one. */
POINTWISE double larger(double a, double b)
{
    return a > b || a != a ? a : b;
}
