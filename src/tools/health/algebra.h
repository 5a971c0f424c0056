/* Dense linear algebra, as cuBLAS, LAPACK or plain loops do it. Matrices are stored by columns. */
#pragma once

#include "tools/health/health_kernels.h"

/* A batch of systems A x = b, one after another in each array. */
typedef struct {
    int order, count;
    double *matrices;                    /* A, and then L and U */
    double *vectors;                     /* b, and then x */
    int *pivots;                         /* row i was swapped with row pivots[i] - 1 */
    int *singular;                       /* for each system, 0 or a zero pivot's number from 1 */
    double **each_matrix, **each_vector; /* the addresses of each system's, for cuBLAS */
} Systems;

typedef struct Algebra Algebra;

/* Its work is queued on the device. */
struct Algebra {
    Status (*multiply)(const Algebra *algebra, Precision precision, const Product *product);
    Status (*factor)(const Algebra *algebra, const Systems *systems);
    Status (*solve)(const Algebra *algebra, const Systems *systems);
    void (*close)(Algebra *algebra); /* may be NULL */
    const Device *device;
    void *handle;
    int version;
};

/* Those that fail leave the Algebra as it was. */
Algebra algebra_of_loops(const Device *cpu);
Status algebra_of_cublas(const Device *gpu, Algebra *algebra); /* only in a build with CUDA */
Status algebra_of_lapack(Algebra *algebra);                    /* it cannot multiply */

static inline double *matrix_of(const Systems *systems, int system)
{
    return systems->matrices + (size_t)system * systems->order * systems->order;
}

static inline double *vector_of(const Systems *systems, int system)
{
    return systems->vectors + (size_t)system * systems->order;
}

static inline int *pivots_of(const Systems *systems, int system)
{
    return systems->pivots + (size_t)system * systems->order;
}

static inline void swap_values(double *a, double *b)
{
    const double kept = *a;
    *a = *b;
    *b = kept;
}

/* Turns b into P b. */
static inline void apply_pivots(int order, const int *pivots, double *vector)
{
    for (int i = 0; i < order; i++)
        swap_values(&vector[i], &vector[pivots[i] - 1]);
}
