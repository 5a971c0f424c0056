#include "solver/quantities/averages.h"

#include "platform/base/ranks.h"
#include "solver/quantities/quantities_kernels.h"
#include "solver/statistics/point_means.h"

static int64_t plane_points(const Grid *grid)
{
    return (int64_t)grid->n[Y] * grid->n[Z];
}

static void lay_out(Averages *averages, const Grid *grid, int ranks, int rank)
{
    const Slab slab = slab_of(grid->n[X], ranks, rank);
    const size_t bytes = slab.count * plane_points(grid) * sizeof(double);
    for (int i = 0; i < averages->names->count; i++)
        averages->means[i] = (Part){.device = averages->pool.device,
                                    .values = pool_take(&averages->pool, bytes),
                                    .first = slab.first,
                                    .count = slab.count};
}

Bytes averages_bytes(const Names *names, const Grid *grid, int ranks)
{
    Averages averages = {.names = names};
    lay_out(&averages, grid, ranks, 0);
    return averages.pool.bytes;
}

Status averages_open(Averages *averages, const Flow *flow, const Names *names)
{
    *averages = (Averages){.names = names, .pool = {.device = flow->device}};
    lay_out(averages, &flow->settings.grid, rank_count(flow->comm), rank_of(flow->comm));
    return agree(flow->comm, averages->pool.status);
}

void averages_close(Averages *averages)
{
    pool_release(&averages->pool);
}

/* A checkpoint that follows a failed row of the statistics has the sample, but not the row. */
static bool lacks_sample(const Period *period, const Flow *flow)
{
    return period->samples == 0 || period->last_time != flow->now.time;
}

typedef struct {
    const Averages *averages;
    const Flow *flow;
} Adding;

static Status add_batch(void *context, const Batch *batch)
{
    const Averages *averages = ((const Adding *)context)->averages;
    const Flow *flow = ((const Adding *)context)->flow;
    const Grid *grid = &flow->settings.grid;
    const PlaneFields fields = plane_fields(grid, batch);
    for (int i = 0; i < averages->names->count && batch->planes.count > 0; i++) {
        const Part *means = &averages->means[i];
        const int64_t skipped = (batch->planes.first - means->first) * plane_points(grid);
        const Averaging averaging = {fields, i, 1 / (averages->periods[i].samples + 1),
                                     (double *)means->values + skipped};
        if (lacks_sample(&averages->periods[i], flow))
            TRY(add_to_average(flow->device, flow->settings.precision,
                               (Index){batch->planes.count, fields.lines, fields.points},
                               &averaging));
    }
    return OK;
}

Status averages_add(Averages *averages, Flow *flow)
{
    if (averages->names->count == 0)
        return OK;
    System system;
    TRY(compile_at_points(&flow->settings, averages->names, &system));
    TRY(flow_each_value(flow, &system,
                        (PlaneLoop){.callback = add_batch, .context = &(Adding){averages, flow}}));
    const double time = flow->now.time;
    for (Period *period = averages->periods; period < averages->periods + averages->names->count;
         period++)
        if (lacks_sample(period, flow))
            *period = (Period){period->samples + 1, period->samples > 0 ? period->first_time : time,
                               time};
    return OK;
}
