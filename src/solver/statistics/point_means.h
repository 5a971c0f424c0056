/* Means over the points of the box, with the same bits on any rank count. */
#pragma once

#include "solver/flow/flow.h"
#include "solver/statistics/moments_kernels.h"

typedef struct {
    const void *modes; /* the fields to take to physical space */
    int field_count;
    int rows_per_plane, width;
    /* Leaves `rows_per_plane` rows for each plane, on the host: `width` sums, then the maxima. */
    Status (*sum)(const Flow *flow, void *context, PlaneFields fields, int planes, double *rows);
    void *context;
    const System *formulas; /* if not NULL, its values take the place of the fields */
    int maxima;
} PointSums;

PlaneFields plane_fields(const Grid *grid, const Batch *batch);

/* Collective. Sets `width` means, and then the maxima. */
Status point_means(Flow *flow, const PointSums *sums, double *means);

/* The host memory that a call takes, at most. */
size_t point_means_bytes(const Grid *grid, int rows_per_plane, int width);

typedef struct {
    double mean, min, max;
} Summary;

/* Collective. Of each value of formulas_at_points, at the pipeline's time. Between steps,
 * flow_prepare_formulas comes first. */
Status summarise_values(Flow *flow, const System *formulas, Summary *summaries);
