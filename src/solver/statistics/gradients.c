/* The moments and the probability densities of the velocity's derivatives, and the flatness of the
 * scalars'. */
#include "platform/base/ranks.h"
#include "solver/statistics/derived.h"
#include "solver/statistics/point_means.h"
#include "solver/statistics/statistics.h"

#include <math.h>

/* In root mean squares, so the bins reach to 64 of them. */
static const double BIN_WIDTH = 0.25;

static const char *const PREFIXES[] = {
    [LONGITUDINAL] = "longitudinal_", [TRANSVERSE] = "transverse_"};

enum { COUNTERS = GRADIENT_KINDS * BINS * BIN_COUNTERS };

/* How many of the velocity's derivatives are of a kind. */
static int members(const Flow *flow, int kind)
{
    const int axes = component_count(&flow->settings.physics);
    return kind == LONGITUDINAL ? axes : axes * (axes - 1);
}

static void list(const Modes *modes, const Physics *physics, Sample *sample)
{
    (void)modes;
    sample_add_axis(sample, "pdf_bin", BINS);
    sample_add_axis(sample, "component", component_count(physics));
    sample_add_axis(sample, "direction", component_count(physics));
    sample_add_along(sample, "gradient_moments", "", (Axes){{"component", "direction", "order"}});
    for (int kind = 0; kind < GRADIENT_KINDS; kind++) {
        sample_add(sample, PREFIXES[kind], "rms", (Shape){0});
        sample_add(sample, PREFIXES[kind], "skewness", (Shape){0});
        sample_add(sample, PREFIXES[kind], "flatness", (Shape){0});
        sample_add_along(sample, PREFIXES[kind], "pdf", (Axes){{"pdf_bin"}});
    }
    const FieldTable table = field_table(physics);
    FOR_EACH_FIELD(field, &table)
        if (field->is_passive)
            sample_add(sample, prefix_of(field).text, "gradient_flatness", (Shape){0});
}

/* The bins need their scale before the first point is counted, so it comes from the modes. */
static Status scale_bins(Flow *flow, const Sample *sample, Gradients *gradients)
{
    const ModeFields velocity = {flow->modes, flow->state,
                                 component_count(&flow->settings.physics)};
    double squares[GRADIENT_KINDS];
    TRY(sum_gradient_squares(flow->device, flow->settings.precision, modes_extent(&flow->modes),
                             &velocity, flow->planes));
    TRY(reduce_planes(flow->comm, flow->planes, flow->modes.rows.count, GRADIENT_KINDS, 0,
                      squares));
    for (int kind = 0; kind < GRADIENT_KINDS; kind++) {
        const double rms = sqrt(squares[kind] / members(flow, kind));
        *sample_values(sample, PREFIXES[kind], "rms") = rms;
        gradients->bins_per_unit[kind] = rms > 0 ? 1 / (BIN_WIDTH * rms) : 0;
    }
    return OK;
}

static Status sum_planes(const Flow *flow, void *context, PlaneFields fields, int planes,
                         double *rows)
{
    Gradients *gradients = context;
    gradients->fields = fields;
    const Index extent = {(int64_t)planes * gradients->line_sets * gradients->axes,
                          divide_up(fields.lines, gradients->line_sets), fields.points};
    return sum_gradient_powers(flow->device, flow->settings.precision, extent, gradients, rows);
}

/* Of one field's derivatives: [axis][order]. */
static Status measure_moments(Flow *flow, int field, Gradients gradients, double *moments)
{
    gradients.axes = component_count(&flow->settings.physics);
    gradients.line_sets = line_sets(&flow->settings.grid);
    const PointSums sums = {.modes = flow->rate,
                            .field_count = gradients.axes,
                            .rows_per_plane = gradients.line_sets,
                            .width = gradients.axes * ORDERS,
                            .sum = sum_planes,
                            .context = &gradients};
    TRY(derive_gradient(flow, field));
    return point_means(flow, &sums, moments);
}

/* The moments of several derivatives together, by their order. */
typedef struct {
    double moments[LOWEST_ORDER + ORDERS];
} Pooled;

static void add_to_pool(Pooled *pooled, const double *moments, int count)
{
    for (int i = 0; i < ORDERS; i++)
        pooled->moments[LOWEST_ORDER + i] += moments[i] / count;
}

/* If the derivatives all vanish, so do their skewness and flatness. */
static bool varies(const Pooled *pooled)
{
    return pooled->moments[2] * pooled->moments[2] > 0;
}

static double skewness(const Pooled *pooled)
{
    return varies(pooled) ? pooled->moments[3] / pow(pooled->moments[2], 1.5) : 0;
}

static double flatness(const Pooled *pooled)
{
    return varies(pooled) ? pooled->moments[4] / (pooled->moments[2] * pooled->moments[2]) : 0;
}

static void describe_shape(const Flow *flow, const Sample *sample, const double *moments, int kind)
{
    const int axes = component_count(&flow->settings.physics);
    Pooled pooled = {0};
    for (int derivative = 0; derivative < axes * axes; derivative++, moments += ORDERS)
        if (gradient_kind(derivative / axes, derivative % axes) == kind)
            add_to_pool(&pooled, moments, members(flow, kind));
    *sample_values(sample, PREFIXES[kind], "skewness") = skewness(&pooled);
    *sample_values(sample, PREFIXES[kind], "flatness") = flatness(&pooled);
}

static void describe_density(const Flow *flow, const Sample *sample, const uint64_t *counters,
                             int kind)
{
    uint64_t counts[BINS] = {0};
    for (int i = 0; i < BINS * BIN_COUNTERS; i++)
        counts[i / BIN_COUNTERS] += counters[kind * BINS * BIN_COUNTERS + i];
    MPI_Allreduce(MPI_IN_PLACE, counts, BINS, MPI_UINT64_T, MPI_SUM, flow->comm);
    const double total = members(flow, kind) * (double)grid_points(&flow->settings.grid);
    double *density = sample_values(sample, PREFIXES[kind], "pdf");
    for (int bin = 0; bin < BINS; bin++)
        density[bin] = (double)counts[bin] / (total * BIN_WIDTH);
}

static Status measure_velocity(Flow *flow, const Sample *sample, Pool *pool)
{
    Gradients gradients = {.counters = pool_take(pool, COUNTERS * sizeof(uint64_t))};
    uint64_t *counters = pool_take_host(pool, COUNTERS * sizeof *counters);
    TRY(agree(flow->comm, pool->status));
    TRY(scale_bins(flow, sample, &gradients));

    double *moments = sample_values(sample, "gradient_moments", "");
    const int axes = component_count(&flow->settings.physics);
    for (gradients.component = X; gradients.component < axes; gradients.component++)
        TRY(measure_moments(flow, VELOCITY_FIELD + gradients.component, gradients,
                            moments + (size_t)gradients.component * axes * ORDERS));
    TRY(device_copy_now(flow->device, counters, gradients.counters, COUNTERS * sizeof *counters));
    sample_space_evenly(sample, "component", 0, 1);
    sample_space_evenly(sample, "direction", 0, 1);
    sample_space_evenly(sample, "pdf_bin", -MIDDLE_BIN * BIN_WIDTH, BIN_WIDTH);
    for (int kind = 0; kind < GRADIENT_KINDS; kind++) {
        describe_shape(flow, sample, moments, kind);
        describe_density(flow, sample, counters, kind);
    }
    return OK;
}

static Status measure_scalar(Flow *flow, const Field *scalar, const Sample *sample)
{
    const int axes = component_count(&flow->settings.physics);
    double moments[3 * ORDERS];
    TRY(measure_moments(flow, scalar->first, (Gradients){0}, moments));
    Pooled pooled = {0};
    for (int axis = X; axis < axes; axis++)
        add_to_pool(&pooled, moments + (size_t)axis * ORDERS, axes);
    *sample_values(sample, prefix_of(scalar).text, "gradient_flatness") = flatness(&pooled);
    return OK;
}

static Status measure(Flow *flow, const Sample *sample, Pool *pool)
{
    TRY(measure_velocity(flow, sample, pool));
    FOR_EACH_FIELD(field, &flow->fields)
        if (field->is_passive)
            TRY(measure_scalar(flow, field, sample));
    return OK;
}

static Bytes bytes(const Modes *modes, const Physics *physics)
{
    const size_t counters = COUNTERS * sizeof(uint64_t);
    const size_t rows =
        point_means_bytes(&modes->grid, line_sets(&modes->grid), component_count(physics) * ORDERS);
    return (Bytes){counters, counters + rows};
}

const Statistic gradient_statistics = {list, measure, bytes};
