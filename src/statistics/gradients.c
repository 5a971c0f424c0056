/* The moments and the probability densities of the velocity's nine derivatives. */
#include "base/ranks.h"
#include "statistics/derived.h"
#include "statistics/point_means.h"
#include "statistics/statistics.h"

#include <math.h>

/* In root mean squares, so the bins reach to 64 of them. */
static const double BIN_WIDTH = 0.25;

static const struct {
    const char *prefix;
    int members;
} KINDS[] = {[LONGITUDINAL] = {"longitudinal_", 3}, [TRANSVERSE] = {"transverse_", 6}};

enum { COMPONENT_MOMENTS = 3 * ORDERS, COUNTERS = GRADIENT_KINDS * BINS * BIN_COUNTERS };

static void list(const Modes *modes, const Physics *physics, Sample *sample)
{
    (void)modes, (void)physics;
    sample_add_axis(sample, "pdf_bin", BINS);
    sample_add_axis(sample, "component", 3);
    sample_add_axis(sample, "direction", 3);
    sample_add_along(sample, "gradient_moments", "", (Axes){{"component", "direction", "order"}});
    for (int kind = 0; kind < GRADIENT_KINDS; kind++) {
        sample_add(sample, KINDS[kind].prefix, "rms", (Shape){0});
        sample_add(sample, KINDS[kind].prefix, "skewness", (Shape){0});
        sample_add(sample, KINDS[kind].prefix, "flatness", (Shape){0});
        sample_add_along(sample, KINDS[kind].prefix, "pdf", (Axes){{"pdf_bin"}});
    }
}

static const MomentsKernels *kernels(const Flow *flow)
{
    return moments_kernels(flow->device->kind, flow->settings.precision);
}

/* The bins need their scale before the first point is counted, so it comes from the modes. */
static Status scale_bins(Flow *flow, const Sample *sample, Gradients *gradients)
{
    const ModeFields velocity = {flow->modes, flow->state, 3};
    double squares[GRADIENT_KINDS];
    TRY(kernels(flow)->sum_gradient_squares(flow->device, modes_extent(&flow->modes), &velocity,
                                            flow->planes));
    TRY(reduce_planes(flow->comm, flow->planes, flow->modes.rows.count, GRADIENT_KINDS, 0,
                      squares));
    for (int kind = 0; kind < GRADIENT_KINDS; kind++) {
        const double rms = sqrt(squares[kind] / KINDS[kind].members);
        *sample_values(sample, KINDS[kind].prefix, "rms") = rms;
        gradients->bins_per_unit[kind] = rms > 0 ? 1 / (BIN_WIDTH * rms) : 0;
    }
    return OK;
}

static Status sum_planes(const Flow *flow, void *context, PlaneFields fields, int planes,
                         double *rows)
{
    Gradients *gradients = context;
    gradients->fields = fields;
    const Index extent = {(int64_t)planes * LINE_SETS * 3, divide_up(fields.ny, LINE_SETS),
                          fields.nz};
    return kernels(flow)->sum_gradient_powers(flow->device, extent, gradients, rows);
}

/* Pools the derivatives of one kind. If they all vanish, so do their skewness and flatness. */
static void describe_shape(const Sample *sample, const double *moments, int kind)
{
    double pooled[LOWEST_ORDER + ORDERS] = {0};
    for (int derivative = 0; derivative < 9; derivative++)
        if (gradient_kind(derivative / 3, derivative % 3) == kind)
            for (int i = 0; i < ORDERS; i++)
                pooled[LOWEST_ORDER + i] += moments[derivative * ORDERS + i] / KINDS[kind].members;
    const bool varies = pooled[2] * pooled[2] > 0;
    const char *prefix = KINDS[kind].prefix;
    *sample_values(sample, prefix, "skewness") = varies ? pooled[3] / pow(pooled[2], 1.5) : 0;
    *sample_values(sample, prefix, "flatness") = varies ? pooled[4] / (pooled[2] * pooled[2]) : 0;
}

static void describe_density(const Flow *flow, const Sample *sample, const uint64_t *counters,
                             int kind)
{
    uint64_t counts[BINS] = {0};
    for (int i = 0; i < BINS * BIN_COUNTERS; i++)
        counts[i / BIN_COUNTERS] += counters[kind * BINS * BIN_COUNTERS + i];
    MPI_Allreduce(MPI_IN_PLACE, counts, BINS, MPI_UINT64_T, MPI_SUM, flow->comm);
    const double total = KINDS[kind].members * (double)grid_points(&flow->settings.grid);
    double *density = sample_values(sample, KINDS[kind].prefix, "pdf");
    for (int bin = 0; bin < BINS; bin++)
        density[bin] = (double)counts[bin] / (total * BIN_WIDTH);
}

static Status measure_with(Flow *flow, const Sample *sample, Pool *pool)
{
    Gradients gradients = {.counters = pool_take(pool, COUNTERS * sizeof(uint64_t))};
    uint64_t *counters = pool_take_host(pool, COUNTERS * sizeof *counters);
    TRY(agree(flow->comm, pool->status));
    TRY(scale_bins(flow, sample, &gradients));

    double *moments = sample_values(sample, "gradient_moments", "");
    const PointSums sums = {flow->rate, 3, LINE_SETS, COMPONENT_MOMENTS, sum_planes, &gradients};
    for (gradients.component = X; gradients.component <= Z; gradients.component++) {
        TRY(derive_gradient(flow, gradients.component));
        TRY(point_means(flow, &sums, moments + (size_t)gradients.component * COMPONENT_MOMENTS));
    }
    TRY(device_copy_now(flow->device, counters, gradients.counters, COUNTERS * sizeof *counters));
    sample_space_evenly(sample, "component", 0, 1);
    sample_space_evenly(sample, "direction", 0, 1);
    sample_space_evenly(sample, "pdf_bin", -MIDDLE_BIN * BIN_WIDTH, BIN_WIDTH);
    for (int kind = 0; kind < GRADIENT_KINDS; kind++) {
        describe_shape(sample, moments, kind);
        describe_density(flow, sample, counters, kind);
    }
    return OK;
}

static Status measure(Flow *flow, const Sample *sample)
{
    Pool pool = {.device = flow->device};
    const Status status = measure_with(flow, sample, &pool);
    pool_release(&pool);
    return status;
}

static Bytes bytes(const Modes *modes, const Physics *physics)
{
    (void)physics;
    const size_t counters = COUNTERS * sizeof(uint64_t);
    const size_t rows = point_means_bytes(&modes->grid, LINE_SETS, COMPONENT_MOMENTS);
    return (Bytes){counters, counters + rows};
}

const Statistic gradient_statistics = {list, measure, bytes};
