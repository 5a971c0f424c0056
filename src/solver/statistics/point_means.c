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
                            .formulas = sums->formulas,
                            .pressure = flow->rate,
                            .callback = sum_batch,
                            .context = summing};
    TRY(pipeline_each_plane(flow->pipeline, &loop));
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

enum { MAX_TOTALS = MAX_TARGETS * VALUE_TOTALS };

/* Turns each plane's row into [total][value], so that the sums come before the maxima. */
static Status total_planes(const Flow *flow, void *context, PlaneFields fields, int planes,
                           double *rows)
{
    const int count = *(const int *)context;
    const Index extent = {(int64_t)planes * count, fields.lines, fields.points};
    TRY(total_values(flow->device, flow->settings.precision, extent, &(Values){fields, count},
                     rows));
    const int width = count * VALUE_TOTALS;
    for (int plane = 0; plane < planes; plane++, rows += width) {
        double by_value[MAX_TOTALS];
        memcpy(by_value, rows, width * sizeof *rows);
        for (int i = 0; i < width; i++)
            rows[i % VALUE_TOTALS * count + i / VALUE_TOTALS] = by_value[i];
    }
    return OK;
}

Status summarise_values(Flow *flow, const System *formulas, Summary *summaries)
{
    int count = formulas->target_count;
    const PointSums sums = {.modes = flow->state,
                            .formulas = formulas,
                            .rows_per_plane = 1,
                            .width = count,
                            .maxima = count * (VALUE_TOTALS - 1),
                            .sum = total_planes,
                            .context = &count};
    double totals[MAX_TOTALS];
    TRY(point_means(flow, &sums, totals));
    for (int i = 0; i < count; i++) {
        const double above = totals[MOST_POSITIVE * count + i];
        const double below = totals[MOST_NEGATIVE * count + i];
        const double least = reversed(totals[LEAST_SIZE_REVERSED * count + i]);
        summaries[i] = (Summary){totals[VALUE_SUM * count + i], below != 0 ? -below : least,
                                 above != 0 ? above : -least};
    }
    return OK;
}
