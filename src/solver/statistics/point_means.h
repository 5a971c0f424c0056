/* Means over the points of the box, with the same bits on any rank count. */
#pragma once

#include "solver/flow/flow.h"
#include "solver/statistics/moments_kernels.h"

typedef struct {
    const void *modes; /* the fields to take to physical space */
    int field_count;
    int rows_per_plane, width;
    /* Leaves `rows_per_plane` rows of `width` sums for each plane, on the host. */
    Status (*sum)(const Flow *flow, void *context, PlaneFields fields, int planes, double *rows);
    void *context;
} PointSums;

/* Collective. Sets `width` means. */
Status point_means(Flow *flow, const PointSums *sums, double *means);

/* The host memory that a call takes, at most. */
size_t point_means_bytes(const Grid *grid, int rows_per_plane, int width);
