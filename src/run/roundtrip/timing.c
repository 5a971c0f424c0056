#include "run/roundtrip/timing.h"

#include "platform/base/clock.h"
#include "platform/base/median.h"
#include "platform/base/ranks.h"
#include "run/roundtrip/roundtrip_kernels.h"

enum { MOST_TRIPS = 7 };
#define ENOUGH_SECONDS 1.0
#define QUICK_BYTES (16 * MIB)      /* a field that one core transforms in a moment */
#define BASELINE_MARGIN (256 * MIB) /* left free, for the plans' own tables */

/* What makes the trips: a distributed transform, or else two local plans. */
typedef struct {
    MPI_Comm comm;
    const Device *device;
    Precision precision;
    Region field;
    Transform *transform;
    void *spectrum;
    LocalPlan *forward, *inverse;
    void *work;
} Traveller;

static Status travel(const Traveller *t, bool forward)
{
    void *field = t->field.values;
    if (!t->transform)
        return local_plan_run(forward ? t->forward : t->inverse, field, field, t->work);
    return forward ? transform_forward(t->transform, field, t->spectrum)
                   : transform_inverse(t->transform, t->spectrum, field);
}

static Status time_one_way(const Traveller *t, bool forward, double *seconds)
{
    TRY(device_wait(t->device));
    MPI_Barrier(t->comm);
    const double start = clock_seconds();
    TRY(travel(t, forward));
    TRY(device_wait(t->device));
    *seconds = clock_seconds() - start;
    MPI_Allreduce(MPI_IN_PLACE, seconds, 1, MPI_DOUBLE, MPI_MAX, t->comm);
    return OK;
}

static Status time_trips(const Traveller *t, TripTimes *times)
{
    double forward[MOST_TRIPS];
    double inverse[MOST_TRIPS];
    double spent = 0;
    int trips = 0;
    do {
        TRY(fill_region(t->device, t->precision, t->field.extent, &t->field));
        TRY(time_one_way(t, true, &forward[trips]));
        TRY(time_one_way(t, false, &inverse[trips]));
        spent += forward[trips] + inverse[trips];
    } while (++trips < MOST_TRIPS && spent < ENOUGH_SECONDS);
    *times = (TripTimes){lower_median(forward, trips), lower_median(inverse, trips)};
    return OK;
}

static Traveller traveller_on(MPI_Comm comm, const Run *run, void *field)
{
    const int *n = run->settings->flow.grid.n;
    const Slab slab = slab_of(n[X], rank_count(comm), rank_of(comm));
    return (Traveller){
        .comm = comm,
        .device = run->device,
        .precision = run->settings->flow.precision,
        .field = {.values = field, .first.i = slab.first, .extent = {slab.count, n[Y], n[Z]}}};
}

Status time_transform(const Run *run, Transform *transform, void *field, void *spectrum,
                      TripTimes *times)
{
    Traveller traveller = traveller_on(run->comm, run, field);
    traveller.transform = transform;
    traveller.spectrum = spectrum;
    return time_trips(&traveller, times);
}

/* BAD_INPUT if the memory does not suffice. */
static Status time_whole_plan(Traveller *t, const TransformShape *shape, Pool *pool,
                              TripTimes *times)
{
    const LocalShape forward = local_shape_of(shape, 3, 1, true);
    const LocalShape inverse = local_shape_of(shape, 3, 1, false);
    TRY(local_plan_create(t->device, &forward, &t->forward));
    TRY(local_plan_create(t->device, &inverse, &t->inverse));
    const size_t work = MAX(local_plan_work_bytes(t->forward), local_plan_work_bytes(t->inverse));
    const size_t field = transform_layout(shape, 1, 0).field_bytes;
    size_t free_bytes = 0;
    size_t total_bytes = 0;
    TRY(device_memory(t->device, &free_bytes, &total_bytes));
    if (field + work + BASELINE_MARGIN > free_bytes)
        return BAD_INPUT;
    t->field.values = pool_take(pool, field);
    t->work = pool_take(pool, work);
    TRY(pool->status);
    if (t->device->kind == GPU) { /* cuFFT loads its kernels on first use */
        TRY(travel(t, true));
        TRY(travel(t, false));
    }
    return time_trips(t, times);
}

Status time_baseline(const Run *run, const TransformShape *shape, TripTimes *times)
{
    *times = (TripTimes){0};
    const bool is_quick = run->device->kind == GPU || rank_count(run->comm) == 1 ||
                          transform_layout(shape, 1, 0).field_bytes <= QUICK_BYTES;
    Status status = OK;
    if (rank_of(run->comm) == 0 && is_quick) {
        Device uncounted = *run->device;
        Pool pool = {.device = &uncounted};
        Traveller traveller = traveller_on(MPI_COMM_SELF, run, NULL);
        status = time_whole_plan(&traveller, shape, &pool, times);
        local_plan_destroy(traveller.forward);
        local_plan_destroy(traveller.inverse);
        pool_release(&pool);
    }
    return agree(run->comm, status == BAD_INPUT ? OK : status);
}
