/* The sums and counts behind gradients.c and structure.c. */
#pragma once

#include "flow/flow_kernels.h"

/* The powers that are summed: 2 to 6. */
enum { LOWEST_ORDER = 2, ORDERS = 5 };

/* A derivative of the velocity is along its own component, or across it. */
enum { LONGITUDINAL, TRANSVERSE, GRADIENT_KINDS };

FORMULA int gradient_kind(int component, int axis)
{
    return component == axis ? LONGITUDINAL : TRANSVERSE;
}

/* A histogram's bins are centred on multiples of their width, and the two at its ends take all that
 * is beyond them. Each has many counters, so that a GPU's threads seldom meet at one. */
enum { MIDDLE_BIN = 256, BINS = 2 * MIDDLE_BIN + 1, BIN_COUNTERS = 128 };

/* A plane is summed in this many interleaved sets of lines, so that a few planes fill a GPU. */
enum { LINE_SETS = 8 };

/* A batch of planes: real [field][plane][ny][nz]. */
typedef struct {
    const void *values;
    int64_t field_stride;
    int ny, nz;
} PlaneFields;

typedef struct {
    PlaneFields fields; /* the three derivatives of one component */
    int component;
    double bins_per_unit[GRADIENT_KINDS];
    uint64_t *counters; /* [kind][bin][counter] */
} Gradients;

enum { MAX_INCREMENTS = 64 };

/* The change of the velocity's component along an axis, over some points along that axis. */
typedef struct {
    int axis, points;
} Increment;

typedef struct {
    PlaneFields fields; /* v and w */
    int count;
    Increment at[MAX_INCREMENTS];
} Increments;

typedef struct {
    /* Over the velocity's modes. Sums the squares of each kind of derivative. */
    Status (*sum_gradient_squares)(const Device *, Index, const ModeFields *, double *);
    /* Over ([plane][line set][axis], line of the set, z). Sums the powers, and counts. */
    Status (*sum_gradient_powers)(const Device *, Index, const Gradients *, double *);
    /* Over ([plane][increment], y, z). */
    Status (*sum_increment_powers)(const Device *, Index, const Increments *, double *);
} MomentsKernels;

DECLARE_VARIANTS(MomentsKernels, moments_kernels)
