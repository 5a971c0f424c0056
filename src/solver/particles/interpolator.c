#include "solver/particles/interpolator.h"

#include "platform/base/ranks.h"

#include <math.h>

enum { BANDS = 16 };

static const InterpolationKernels *kernels(const Interpolator *interpolator)
{
    return interpolation_kernels(interpolator->venue->device->kind, interpolator->venue->precision);
}

static int band_count(const Grid *grid)
{
    return grid->is_2d ? 1 : BANDS;
}

static int64_t share_bytes(const Venue *venue)
{
    return (last_axis(&venue->grid) + 1) * (int64_t)real_bytes(venue->precision);
}

static Slab planes_of(const Venue *venue, int rank)
{
    return slab_of(venue->grid.n[X], venue->ranks, rank);
}

/* The planes at which a stencil can begin that reaches a full slab. */
static int reach(const Interpolator *interpolator)
{
    return planes_of(interpolator->venue, 0).count + interpolator->points - 1;
}

static Mirror take_mirror(Pool *pool, size_t bytes)
{
    return (Mirror){pool_take_host(pool, bytes), pool_take(pool, bytes), bytes};
}

static Status upload(const Interpolator *interpolator, const Mirror *mirror)
{
    return device_copy(interpolator->venue->device, mirror->device, mirror->host, mirror->bytes);
}

/* With a quarter to spare. */
static void take_guest_room(Interpolator *interpolator, int64_t guests, int64_t shares)
{
    Pool *pool = &interpolator->guest_pool;
    interpolator->guest_room = MAX(interpolator->guest_room, guests + guests / 4);
    interpolator->share_room = MAX(interpolator->share_room, shares + shares / 4);
    pool_release(pool);
    interpolator->guests = pool_take(pool, interpolator->guest_room * sizeof(Stencil));
    interpolator->guest_shares =
        pool_take(pool, interpolator->share_room * share_bytes(interpolator->venue));
}

static void open_to_guests(Interpolator *interpolator, Pool *pool)
{
    const Venue *venue = interpolator->venue;
    const size_t ranks = venue->ranks;
    interpolator->sent = pool_take_host(pool, ranks * reach(interpolator) * sizeof(int));
    interpolator->received = pool_take_host(pool, ranks * reach(interpolator) * sizeof(int));
    interpolator->requests = pool_take_host(pool, 2 * ranks * sizeof(Transfer));
    interpolator->replies = pool_take_host(pool, ranks * sizeof(Transfer));
    const int64_t others = interpolator->count * (venue->ranks - 1);
    const int nx = venue->grid.n[X];
    take_guest_room(interpolator, others * reach(interpolator) / nx,
                    others * planes_of(venue, 0).count * interpolator->points / nx);
    pool->bytes.device += interpolator->guest_pool.bytes.device;
    if (pool->status == OK)
        pool->status = interpolator->guest_pool.status;
}

void interpolator_open(Interpolator *interpolator, const Venue *venue, int points, int64_t count,
                       Pool *pool)
{
    const size_t nx = venue->grid.n[X];
    *interpolator = (Interpolator){
        .venue = venue, .points = points, .count = count, .guest_pool = {.device = venue->device}};
    interpolator->stencils = pool_take(pool, count * sizeof(Stencil));
    interpolator->shares = pool_take(pool, count * points * share_bytes(venue));
    interpolator->starts = pool_take_host(pool, (nx + 1) * sizeof(int64_t));
    interpolator->counters = take_mirror(pool, nx * band_count(&venue->grid) * sizeof(uint32_t));
    interpolator->own_windows = take_mirror(pool, nx * sizeof(Window));
    interpolator->windows =
        take_mirror(pool, sizeof(Window) * planes_of(venue, 0).count * venue->ranks);
    if (venue->ranks > 1)
        open_to_guests(interpolator, pool);
}

void interpolator_close(Interpolator *interpolator)
{
    pool_release(&interpolator->guest_pool);
}

/* ---- This rank's own stencils ---- */

/* Turns each bin's count into its first place. */
static void find_starts(Interpolator *interpolator)
{
    const Grid *grid = &interpolator->venue->grid;
    uint32_t *counter = interpolator->counters.host;
    uint32_t before = 0;
    for (int x = 0; x < grid->n[X]; x++) {
        for (int band = 0; band < band_count(grid); band++, counter++) {
            const uint32_t count = *counter;
            *counter = before;
            before += count;
        }
        interpolator->starts[x + 1] = before;
    }
}

static Status sort_stencils(Interpolator *interpolator, const double *positions,
                            const double shift[3])
{
    const Device *device = interpolator->venue->device;
    const Grid *grid = &interpolator->venue->grid;
    const Mirror *counters = &interpolator->counters;
    Sorting sorting = {.grid = *grid,
                       .bands = band_count(grid),
                       .positions = positions,
                       .counters = counters->device,
                       .stencils = interpolator->stencils};
    const int points_before = interpolator->points / 2 - 1;
    for (int axis = X; axis <= last_axis(grid); axis++) {
        sorting.scale[axis] = ldexp(grid->n[axis] / grid->length[axis], FRACTION_BITS);
        sorting.offset[axis] = -llround(ldexp(points_before + shift[axis], FRACTION_BITS));
    }
    const Index all = {1, 1, interpolator->count};
    TRY(device_zero(device, counters->device, counters->bytes));
    TRY(kernels(interpolator)->count(device, all, &sorting));
    TRY(device_copy_now(device, counters->host, counters->device, counters->bytes));
    find_starts(interpolator);
    TRY(upload(interpolator, counters));
    return kernels(interpolator)->place(device, all, &sorting);
}

/* The stencils that begin before a plane. Before plane 0 they are the last ones, and count down. */
static int64_t start_of(const Interpolator *interpolator, int x)
{
    return x >= 0 ? interpolator->starts[x]
                  : interpolator->starts[x + interpolator->venue->grid.n[X]] - interpolator->count;
}

static Stencil *stencils_from(const Interpolator *interpolator, int x)
{
    return interpolator->stencils + start_of(interpolator, x) + (x < 0 ? interpolator->count : 0);
}

static void list_own_windows(Interpolator *interpolator)
{
    const Venue *venue = interpolator->venue;
    const Slab mine = planes_of(venue, venue->rank);
    Window *own = interpolator->own_windows.host;
    char *shares = interpolator->shares;
    for (int x = 0; x < venue->grid.n[X]; x++) {
        const int first = x + 1 - interpolator->points;
        own[x] = (Window){.stencils = interpolator->stencils,
                          .first = stencils_from(interpolator, first) - interpolator->stencils,
                          .count = start_of(interpolator, x + 1) - start_of(interpolator, first),
                          .period = interpolator->count,
                          .shares = shares};
        shares += own[x].count * share_bytes(venue);
    }
    Window *windows = interpolator->windows.host;
    for (int i = 0; i < mine.count; i++)
        windows[i * venue->ranks + venue->rank] = own[mine.first + i];
}

/* ---- Guests ---- */

/* The planes at which a stencil can begin that reaches a rank's. The first may be negative. */
static Slab reach_of(const Interpolator *interpolator, int rank)
{
    const Slab planes = planes_of(interpolator->venue, rank);
    const int before = interpolator->points - 1;
    return planes.count > 0 ? (Slab){planes.first - before, planes.count + before} : (Slab){0, 0};
}

static void trade_counts(Interpolator *interpolator)
{
    const Venue *venue = interpolator->venue;
    const int width = reach(interpolator);
    for (int peer = 0; peer < venue->ranks; peer++) {
        const Slab planes = reach_of(interpolator, peer);
        for (int i = 0; i < planes.count; i++)
            interpolator->sent[peer * width + i] =
                (int)(start_of(interpolator, planes.first + i + 1) -
                      start_of(interpolator, planes.first + i));
    }
    MPI_Alltoall(interpolator->sent, width, MPI_INT, interpolator->received, width, MPI_INT,
                 venue->comm);
}

/* A peer's stencils that begin at some planes, which are counted within this rank's reach. */
static int64_t guests_in(const Interpolator *interpolator, int peer, int first, int count)
{
    const int *received = interpolator->received + (int64_t)peer * reach(interpolator);
    int64_t guests = 0;
    for (int i = first; i < first + count; i++)
        guests += received[i];
    return guests;
}

static Status make_room(Interpolator *interpolator)
{
    const Venue *venue = interpolator->venue;
    int64_t guests = 0;
    int64_t shares = 0;
    for (int peer = 0; peer < venue->ranks; peer++) {
        if (peer == venue->rank)
            continue;
        guests += guests_in(interpolator, peer, 0, reach(interpolator));
        for (int i = 0; i < planes_of(venue, venue->rank).count; i++)
            shares += guests_in(interpolator, peer, i, interpolator->points);
    }
    if (guests <= interpolator->guest_room && shares <= interpolator->share_room)
        return OK;
    take_guest_room(interpolator, guests, shares);
    if (interpolator->guest_pool.status == OK)
        return OK;
    return FAIL(FAILED, "%ld particles have crowded into the planes of rank %d: %s", (long)guests,
                venue->rank, failure_message());
}

/* The part of a reach before plane 0, or the rest. The stencils of each are consecutive. */
static Slab side_of(Slab planes, int side)
{
    const int before = MAX(-planes.first, 0);
    return side == 0 ? (Slab){planes.first, before}
                     : (Slab){planes.first + before, planes.count - before};
}

/* Returns the end of the peer's guests. */
static Stencil *list_requests(const Interpolator *interpolator, int peer, Stencil *guests,
                              Transfer requests[2])
{
    const Slab mine = reach_of(interpolator, interpolator->venue->rank);
    for (int side = 0; side < 2; side++) {
        const Slab out = side_of(reach_of(interpolator, peer), side);
        const Slab in = side_of(mine, side);
        const int64_t leaving =
            start_of(interpolator, out.first + out.count) - start_of(interpolator, out.first);
        const int64_t coming = guests_in(interpolator, peer, in.first - mine.first, in.count);
        requests[side] = (Transfer){peer, stencils_from(interpolator, out.first),
                                    leaving * sizeof(Stencil), guests, coming * sizeof(Stencil)};
        guests += coming;
    }
    return guests;
}

/* Lists the peer's windows, and returns the transfer of their shares and of this rank's there. */
static Transfer list_reply(Interpolator *interpolator, int peer, const Stencil *guests,
                           char *shares)
{
    const Venue *venue = interpolator->venue;
    Transfer reply = {.peer = peer, .send = shares};
    Window *windows = interpolator->windows.host;
    for (int i = 0; i < planes_of(venue, venue->rank).count; i++) {
        const int64_t count = guests_in(interpolator, peer, i, interpolator->points);
        windows[i * venue->ranks + peer] = (Window){.stencils = guests,
                                                    .count = count,
                                                    .period = count,
                                                    .shares = shares + reply.send_bytes};
        guests += guests_in(interpolator, peer, i, 1);
        reply.send_bytes += count * share_bytes(venue);
    }
    const Slab theirs = planes_of(venue, peer);
    const Window *own = (const Window *)interpolator->own_windows.host + theirs.first;
    reply.receive = theirs.count > 0 ? own->shares : interpolator->shares;
    for (int i = 0; i < theirs.count; i++)
        reply.receive_bytes += own[i].count * share_bytes(venue);
    return reply;
}

static Status receive_guests(Interpolator *interpolator)
{
    const Venue *venue = interpolator->venue;
    trade_counts(interpolator);
    TRY(agree(venue->comm, make_room(interpolator)));
    Stencil *guests = interpolator->guests;
    char *shares = interpolator->guest_shares;
    for (int64_t i = 0; i < venue->ranks - 1; i++) {
        const int peer = (int)((venue->rank + 1 + i) % venue->ranks);
        interpolator->replies[i] = list_reply(interpolator, peer, guests, shares);
        shares += interpolator->replies[i].send_bytes;
        guests = list_requests(interpolator, peer, guests, &interpolator->requests[2 * i]);
    }
    TRY(device_wait(venue->device));
    return exchange_run(venue->exchange, interpolator->requests, 2 * (venue->ranks - 1));
}

/* ---- A pass ---- */

Status interpolator_locate(Interpolator *interpolator, const double *positions,
                           const double shift[3])
{
    TRY(sort_stencils(interpolator, positions, shift));
    list_own_windows(interpolator);
    if (interpolator->venue->ranks > 1)
        TRY(receive_guests(interpolator));
    TRY(upload(interpolator, &interpolator->own_windows));
    return upload(interpolator, &interpolator->windows);
}

static int size_number(const Interpolator *interpolator)
{
    return interpolator->points / 2 - 2;
}

Status interpolator_take(Interpolator *interpolator, const Batch *batch, int field_count)
{
    const Venue *venue = interpolator->venue;
    if (batch->planes.count == 0)
        return OK;
    const int first = (batch->planes.first - planes_of(venue, venue->rank).first) * venue->ranks;
    Sharing sharing = {.grid = venue->grid,
                       .windows = (const Window *)interpolator->windows.device + first,
                       .ranks = venue->ranks,
                       .values = batch->values,
                       .field_stride = batch->field_stride,
                       .field_count = field_count};
    const Window *windows = (const Window *)interpolator->windows.host + first;
    for (int i = 0; i < batch->planes.count * venue->ranks; i++)
        sharing.most = MAX(sharing.most, windows[i].count);
    return kernels(interpolator)
        ->share[size_number(interpolator)](venue->device, batch->planes.count, &sharing);
}

Status interpolator_finish(Interpolator *interpolator, int field_count, double *results, int stride)
{
    const Venue *venue = interpolator->venue;
    if (venue->ranks > 1) {
        TRY(device_wait(venue->device));
        TRY(exchange_run(venue->exchange, interpolator->replies, venue->ranks - 1));
    }
    Summing summing = {venue->grid, interpolator->own_windows.device, field_count, NULL, stride};
    summing.results = results;
    return kernels(interpolator)
        ->sum[size_number(interpolator)](venue->device, (Index){1, 1, interpolator->count},
                                         &summing);
}
