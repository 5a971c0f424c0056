#include "solver/statistics/point_means.h"

#include "platform/base/ranks.h"

#include <stdlib.h>

typedef struct {
    const Flow *flow;
    const PointSums *sums;
    double *rows;
    int row_count; /* so far */
} PointSumming;

static Status sum_batch(void *context, const Batch *batch)
{
    PointSumming *summing = context;
    const PointSums *sums = summing->sums;
    const Grid *grid = &summing->flow->settings.grid;
    const PlaneFields fields = {batch->values, batch->field_stride, grid->is_2d ? 1 : grid->n[Y],
                                grid->n[last_axis(grid)]};
    double *rows = summing->rows + (size_t)summing->row_count * sums->width;
    summing->row_count += batch->planes.count * sums->rows_per_plane;
    return sums->sum(summing->flow, sums->context, fields, batch->planes.count, rows);
}

static Status sum_and_divide(Flow *flow, PointSumming *summing, double *means)
{
    const PointSums *sums = summing->sums;
    const PlaneLoop loop = {.from = sums->modes,
                            .from_count = sums->field_count,
                            .callback = sum_batch,
                            .context = summing};
    TRY(pipeline_each_plane(flow->pipeline, &loop));
    TRY(reduce_planes(flow->comm, summing->rows, summing->row_count, sums->width, 0, means));
    for (int i = 0; i < sums->width; i++)
        means[i] /= (double)grid_points(&flow->settings.grid);
    return OK;
}

Status point_means(Flow *flow, const PointSums *sums, double *means)
{
    const size_t planes = slab_width(flow->settings.grid.n[X], rank_count(flow->comm), 1);
    double *rows = calloc(planes * sums->rows_per_plane, sums->width * sizeof *rows);
    Status status = agree(flow->comm, rows ? OK : FAIL(FAILED, "out of host memory"));
    if (status == OK)
        status = sum_and_divide(flow, &(PointSumming){flow, sums, rows, 0}, means);
    free(rows);
    return status;
}

size_t point_means_bytes(const Grid *grid, int rows_per_plane, int width)
{
    /* A rank's own rows, and everyone's. */
    return 2 * sizeof(double) * grid->n[X] * rows_per_plane * width;
}
