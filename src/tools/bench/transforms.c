/* A copy, the library's own transform and Whorl's, on noise. */
#include "tools/bench/parts.h"

#include "platform/base/ranks.h"
#include "spectral/fft/transform.h"

typedef struct {
    Site site;
    Index extent;
    PointNoise field;
    void *other; /* a copy's source, a plan's work area, or the spectrum */
    const BarePlans *plans;
    Transform *transform;
} RoundTrip;

static Site site_of_bench(const Bench *bench)
{
    return (Site){bench->comm, bench->device, bench->flow.precision};
}

static Status copy(void *context)
{
    const RoundTrip *trip = context;
    return device_copy(trip->site.device, trip->field.values, trip->other, trip->extent.i * MIB);
}

static Status time_copy_in(Pool *pool, const Bench *bench, size_t bytes, Measurement *part)
{
    const int64_t per_mib = (int64_t)(MIB / real_bytes(bench->flow.precision));
    RoundTrip trip = {
        .site = site_of_bench(bench),
        .extent = {(int64_t)(bytes / MIB), 1, per_mib},
        .field = {.values = pool_take(pool, bytes), .lines = 1, .pitch = per_mib, .gain = 1}};
    PointNoise source = trip.field;
    source.values = trip.other = pool_take(pool, bytes);
    TRY(pool->status);
    TRY(points_fill(trip.site, trip.extent, &source));
    const Work work = {bench->comm, bench->device, .run = copy, .context = &trip, .units = 1};
    TRY(time_work(&work, &part->time));
    return points_error(trip.site, trip.extent, &trip.field, &part->check.error);
}

Status time_copy(const Bench *bench, size_t bytes, Measurement *part)
{
    TRY(bench_fits(bench, 2 * bytes));
    Pool pool = {.device = bench->device};
    const Status status = time_copy_in(&pool, bench, bytes, part);
    pool_release(&pool);
    return status;
}

/* As the library's own, the inverse leaves the field multiplied by the point count. */
static TransformShape shape_of(const Bench *bench)
{
    const Grid *grid = &bench->flow.grid;
    const Grid one_plane = {.n = {1, grid->n[X], grid->n[Y]}};
    return (TransformShape){grid->is_2d ? one_plane : *grid, bench->flow.precision, .real = true,
                            .unscaled_inverse = true};
}

static RoundTrip trip_of(const Bench *bench, Pool *pool)
{
    const TransformShape shape = shape_of(bench);
    const Layout layout = transform_layout(&shape, rank_count(bench->comm), rank_of(bench->comm));
    return (RoundTrip){.site = site_of_bench(bench),
                       .extent = {layout.x.count, shape.grid.n[Y], shape.grid.n[Z]},
                       .field = {.values = pool_take(pool, layout.field_bytes),
                                 .first_plane = layout.x.first,
                                 .lines = shape.grid.n[Y],
                                 .pitch = 2 * (int64_t)layout.row,
                                 .gain = (double)grid_points(&shape.grid)}};
}

static Status refill(void *context)
{
    const RoundTrip *trip = context;
    return points_fill(trip->site, trip->extent, &trip->field);
}

static Status time_trips(const Bench *bench, RoundTrip *trip, Status (*there_and_back)(void *),
                         Measurement *part)
{
    const Work work = {bench->comm, bench->device, refill, there_and_back, trip, .units = 2};
    TRY(time_work(&work, &part->time));
    part->check.bound = 2 * transform_bound(&bench->flow.grid, bench->flow.precision);
    return points_error(trip->site, trip->extent, &trip->field, &part->check.error);
}

static Status bare_trip(void *context)
{
    const RoundTrip *trip = context;
    void *field = trip->field.values;
    TRY(local_plan_run(trip->plans->forward, field, field, trip->other));
    return local_plan_run(trip->plans->inverse, field, field, trip->other);
}

static Status plan_bare(const Bench *bench, bool forward, LocalPlan **plan, size_t *work_bytes)
{
    const TransformShape shape = shape_of(bench);
    LocalShape whole = local_shape_of(&shape, last_axis(&bench->flow.grid) + 1, 1, forward);
    whole.measured = true;
    TRY(local_plan_create(bench->device, &whole, plan));
    *work_bytes = MAX(*work_bytes, local_plan_work_bytes(*plan));
    return OK;
}

Status time_bare_transform(const Bench *bench, BarePlans *plans, Measurement *part)
{
    const TransformShape shape = shape_of(bench);
    plans->field_bytes = transform_layout(&shape, 1, 0).field_bytes;
    TRY(bench_fits(bench, plans->field_bytes)); /* FFTW takes a field to plan on */
    TRY(plan_bare(bench, true, &plans->forward, &plans->work_bytes));
    TRY(plan_bare(bench, false, &plans->inverse, &plans->work_bytes));
    TRY(bench_fits(bench, plans->field_bytes + plans->work_bytes));

    Pool pool = {.device = bench->device};
    RoundTrip trip = trip_of(bench, &pool);
    trip.plans = plans;
    trip.other = pool_take(&pool, plans->work_bytes);
    const Status status =
        pool.status == OK ? time_trips(bench, &trip, bare_trip, part) : pool.status;
    pool_release(&pool);
    return status;
}

void bare_plans_close(BarePlans *plans)
{
    local_plan_destroy(plans->forward);
    local_plan_destroy(plans->inverse);
}

static Status distributed_trip(void *context)
{
    const RoundTrip *trip = context;
    TRY(transform_forward(trip->transform, trip->field.values, trip->other));
    return transform_inverse(trip->transform, trip->other, trip->field.values);
}

Status time_distributed_transform(const Bench *bench, Measurement *part)
{
    const TransformShape shape = shape_of(bench);
    const DeviceKind kind = bench->device->kind;
    const int ranks = rank_count(bench->comm);
    const Layout layout = transform_layout(&shape, ranks, rank_of(bench->comm));
    const size_t spectrum_bytes = ranks == 1 ? 0 : layout.spectrum_bytes;
    TRY(bench_fits(bench, layout.field_bytes + spectrum_bytes +
                              transform_bytes(&shape, kind, ranks).device));

    Pool pool = {.device = bench->device};
    Exchange *exchange = NULL;
    RoundTrip trip = trip_of(bench, &pool);
    trip.other = ranks == 1 ? trip.field.values : pool_take(&pool, spectrum_bytes);
    Status status = agree(bench->comm, pool.status);
    if (status == OK)
        status = exchange_create(bench->comm, bench->device, bench->flow.exchange, &exchange);
    if (status == OK)
        status = transform_create(bench->comm, bench->device, exchange, &shape, &trip.transform);
    if (status == OK)
        status = time_trips(bench, &trip, distributed_trip, part);
    transform_destroy(trip.transform);
    exchange_destroy(exchange);
    pool_release(&pool);
    return status;
}
