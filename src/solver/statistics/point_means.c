#include "solver/statistics/point_means.h"

#include "platform/base/points.h"
#include "platform/base/ranks.h"

#include <stdlib.h>

typedef struct {
    const Flow *flow;
    const PointSums *sums;
    double *rows;
    int row_count; /* so far */
} PointSumming;

PlaneFields plane_fields(const Grid *grid, const Batch *batch)
{
    return (PlaneFields){batch->values, batch->field_stride, grid->is_2d ? 1 : grid->n[Y],
                         grid->n[last_axis(grid)]};
}

static Status sum_batch(void *context, const Batch *batch)
{
    PointSumming *summing = context;
    const PointSums *sums = summing->sums;
    const Grid *grid = &summing->flow->settings.grid;
    const int width = sums->width + sums->maxima;
    double *rows = summing->rows + (size_t)summing->row_count * width;
    const int count = batch->planes.count * sums->rows_per_plane;
    summing->row_count += count;
    TRY(sums->sum(summing->flow, sums->context, plane_fields(grid, batch), batch->planes.count,
                  rows));
    for (int row = 0; row < count; row++, rows += width) {
        const double weight = plane_weight(grid, batch->planes.first + row / sums->rows_per_plane);
        for (int i = 0; i < sums->width; i++)
            rows[i] *= weight / ((double)grid->n[Y] * grid->n[Z]);
    }
    return OK;
}

static Status sum_planes(Flow *flow, PointSumming *summing, double *means)
{
    const PointSums *sums = summing->sums;
    const PlaneLoop loop = {.from = sums->modes,
                            .from_count = sums->field_count,
                            .callback = sum_batch,
                            .context = summing};
    TRY(sums->formulas ? flow_each_value(flow, sums->formulas, loop)
                       : pipeline_each_plane(flow->pipeline, &loop));
    return reduce_planes(flow->comm, summing->rows, summing->row_count, sums->width, sums->maxima,
                         means);
}

Status point_means(Flow *flow, const PointSums *sums, double *means)
{
    const size_t planes = slab_width(flow->settings.grid.n[X], rank_count(flow->comm), 1);
    double *rows =
        calloc(planes * sums->rows_per_plane, (sums->width + sums->maxima) * sizeof *rows);
    Status status = agree(flow->comm, rows ? OK : FAIL(FAILED, "out of host memory"));
    if (status == OK)
        status = sum_planes(flow, &(PointSumming){flow, sums, rows, 0}, means);
    free(rows);
    return status;
}

size_t point_means_bytes(const Grid *grid, int rows_per_plane, int width)
{
    /* A rank's own rows, and everyone's. */
    return 2 * sizeof(double) * grid->n[X] * rows_per_plane * width;
}
