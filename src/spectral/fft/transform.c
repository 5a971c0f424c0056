/* Forward, each chunk of x-planes is transformed in y and z, packed, and sent while the next is
 * transformed. Messages land in their final place in the spectrum, which is then transformed in x.
 * The inverse runs the same steps backward.
 *
 * A chunk is packed into the memory of the one before it, which is free by then. So only the first
 * needs a buffer, and no buffer has to wait for a message to end before it is used again. */
#include "spectral/fft/transform.h"

#include "platform/base/ranks.h"
#include "spectral/fft/batch.h"
#include "spectral/fft/pack.h"

#include <stdlib.h>

/* The plans of one direction. */
typedef struct {
    BatchedPlan volume;             /* all three axes at once, on one rank; or else the others */
    BatchedPlan chunk, short_chunk; /* y and z */
    BatchedPlan lines;              /* x */
} Plans;

struct Transform {
    TransformShape shape;
    Layout layout;
    int rank, ranks;
    Device *device;
    Exchange *exchange;
    Plans forward, inverse;
    Pool pool;
    void *work, *first_packed;
    Transfer *transfers;
    Event *chunk_packed;
};

static LocalShape lines_shape(const Transform *t, bool forward)
{
    const int64_t lines = (int64_t)t->layout.y.count * t->layout.row;
    const LocalLayout interleaved = {.stride = lines, .distance = 1};
    return (LocalShape){.kind = forward ? COMPLEX_FORWARD : COMPLEX_INVERSE,
                        .precision = t->shape.precision,
                        .dimensions = 1,
                        .n = {t->shape.grid.n[X]},
                        .count = lines,
                        .in = interleaved,
                        .out = interleaved,
                        .in_place = true,
                        .unaligned = t->device->kind == GPU}; /* where it may run in pieces */
}

static Status create_plans(const Transform *t, bool forward, Plans *plans)
{
    const size_t allowance = t->layout.work_allowance;
    if (t->ranks == 1 && t->shape.chunk_planes == 0) {
        TRY(batch_create(t->device, local_shape_of(&t->shape, 3, 1, forward), allowance,
                         &plans->volume));
        if (plans->volume.work_bytes <= allowance)
            return OK;
        batch_destroy(&plans->volume);
    }
    const int full = t->layout.chunk_planes;
    TRY(batch_create(t->device, local_shape_of(&t->shape, 2, full, forward), allowance,
                     &plans->chunk));
    TRY(batch_create(t->device, local_shape_of(&t->shape, 2, t->layout.x.count % full, forward),
                     allowance, &plans->short_chunk));
    return batch_create(t->device, lines_shape(t, forward), allowance, &plans->lines);
}

static void destroy_plans(Plans *plans)
{
    batch_destroy(&plans->volume);
    batch_destroy(&plans->chunk);
    batch_destroy(&plans->short_chunk);
    batch_destroy(&plans->lines);
}

static size_t work_bytes(const Plans *plans)
{
    return MAX(MAX(plans->volume.work_bytes, plans->lines.work_bytes),
               MAX(plans->chunk.work_bytes, plans->short_chunk.work_bytes));
}

static Status prepare(Transform *t)
{
    t->transfers = calloc(t->ranks, sizeof *t->transfers);
    if (!t->transfers)
        return FAIL(FAILED, "out of host memory");
    TRY(event_create(t->device, &t->chunk_packed));
    TRY(create_plans(t, true, &t->forward));
    TRY(create_plans(t, false, &t->inverse));
    t->work = pool_take(&t->pool, MAX(work_bytes(&t->forward), work_bytes(&t->inverse)));
    t->first_packed = pool_take(&t->pool, t->layout.packed_bytes);
    return t->pool.status;
}

Status transform_create(MPI_Comm comm, Device *device, Exchange *exchange,
                        const TransformShape *shape, Transform **transform)
{
    Transform *made = malloc(sizeof *made);
    if (made)
        *made = (Transform){.shape = *shape,
                            .layout = transform_layout(shape, rank_count(comm), rank_of(comm)),
                            .rank = rank_of(comm),
                            .ranks = rank_count(comm),
                            .device = device,
                            .exchange = exchange,
                            .pool = {.device = device}};
    const Status status = agree(comm, made ? prepare(made) : FAIL(FAILED, "out of host memory"));
    *transform = status == OK ? made : NULL;
    if (status != OK)
        transform_destroy(made);
    return status;
}

void transform_destroy(Transform *transform)
{
    if (!transform)
        return;
    destroy_plans(&transform->forward);
    destroy_plans(&transform->inverse);
    event_destroy(transform->device, transform->chunk_packed);
    pool_release(&transform->pool);
    free(transform->transfers);
    free(transform);
}

static Slab chunk_of(const Transform *t, int rank, int number)
{
    return slab_piece(slab_of(t->shape.grid.n[X], t->ranks, rank), t->layout.chunk_planes, number);
}

static Packing packing_of(const Transform *t, char *field, char *spectrum, int number)
{
    const Layout *layout = &t->layout;
    const Slab planes = chunk_of(t, t->rank, number);
    char *chunk = field + (planes.first - layout->x.first) * layout->plane_bytes;
    const bool follows_another = number > 0 && planes.count > 0;
    return (Packing){.chunk = chunk,
                     .packed = follows_another ? chunk - layout->chunk_planes * layout->plane_bytes
                                               : t->first_packed,
                     .spectrum = spectrum + layout->row_bytes * layout->y.count * planes.first,
                     .planes = planes.count,
                     .ny = t->shape.grid.n[Y],
                     .row = layout->row,
                     .width = slab_width(t->shape.grid.n[Y], t->ranks, 1),
                     .own = layout->y,
                     .factor =
                         t->shape.unscaled_inverse ? 1 : 1 / (double)grid_points(&t->shape.grid)};
}

static Index extent_of(const Packing *packing)
{
    return (Index){packing->planes, packing->ny, packing->row};
}

static Status transform_chunk(const Transform *t, const Plans *plans, const Packing *packing)
{
    if (packing->planes == 0)
        return OK;
    const bool is_full = packing->planes == t->layout.chunk_planes;
    return batch_run(is_full ? &plans->chunk : &plans->short_chunk, packing->chunk, t->work);
}

/* Moves every rank's chunk `number` between its packed buffer and the other ranks' spectra. */
static Status exchange_chunk(Transform *t, char *field, char *spectrum, int number, bool forward)
{
    const Packing mine = packing_of(t, field, spectrum, number);
    const size_t row_bytes = t->layout.row_bytes;
    int count = 0;
    for (int peer = 0; peer < t->ranks; peer++) {
        if (peer == t->rank)
            continue;
        const Slab rows = slab_of(mine.ny, t->ranks, peer);
        const Slab planes = chunk_of(t, peer, number);
        char *packed = (char *)mine.packed + row_bytes * packed_rows_before(&mine, rows);
        char *placed = spectrum + row_bytes * mine.own.count * planes.first;
        const size_t packed_bytes = row_bytes * rows.count * mine.planes;
        const size_t placed_bytes = row_bytes * mine.own.count * planes.count;
        t->transfers[count++] = forward
                                    ? (Transfer){peer, packed, packed_bytes, placed, placed_bytes}
                                    : (Transfer){peer, placed, placed_bytes, packed, packed_bytes};
    }
    return exchange_run(t->exchange, t->transfers, count);
}

/* With one rank the two layouts are the same, so nothing is packed and nothing travels. */
static Status run_alone(const Transform *t, const Plans *plans, void *in, void *out)
{
    if (in != out)
        TRY(device_copy(t->device, out, in, t->layout.field_bytes));
    if (plans->volume.piece)
        return batch_run(&plans->volume, out, t->work);
    if (plans == &t->inverse)
        TRY(batch_run(&plans->lines, out, t->work));
    for (int number = 0; number < t->layout.chunk_count; number++) {
        const Packing packing = packing_of(t, out, out, number);
        TRY(transform_chunk(t, plans, &packing));
    }
    return plans == &t->forward ? batch_run(&plans->lines, out, t->work) : OK;
}

static Status transform_and_pack(const Transform *t, void *field, void *spectrum, int number)
{
    const Packing packing = packing_of(t, field, spectrum, number);
    TRY(transform_chunk(t, &t->forward, &packing));
    return pack_blocks(t->device, t->shape.precision, extent_of(&packing), &packing);
}

Status transform_forward(Transform *t, void *field, void *spectrum)
{
    if (t->ranks == 1)
        return run_alone(t, &t->forward, field, spectrum);
    TRY(transform_and_pack(t, field, spectrum, 0));
    for (int number = 0; number < t->layout.chunk_count; number++) {
        TRY(event_record(t->device, t->chunk_packed));
        TRY(transform_and_pack(t, field, spectrum, number + 1)); /* the one past the end is empty */
        TRY(event_wait(t->device, t->chunk_packed));
        TRY(exchange_chunk(t, field, spectrum, number, true));
    }
    return batch_run(&t->forward.lines, spectrum, t->work);
}

Status transform_inverse(Transform *t, void *spectrum, void *field)
{
    if (t->ranks == 1) {
        TRY(run_alone(t, &t->inverse, spectrum, field));
        Packing all = packing_of(t, field, field, 0);
        all.planes = t->layout.x.count;
        return all.factor == 1
                   ? OK
                   : rescale_values(t->device, t->shape.precision, extent_of(&all), &all);
    }
    TRY(batch_run(&t->inverse.lines, spectrum, t->work));
    TRY(device_wait(t->device));
    for (int number = t->layout.chunk_count - 1; number >= 0; number--) {
        const Packing packing = packing_of(t, field, spectrum, number);
        TRY(exchange_chunk(t, field, spectrum, number, false));
        TRY(unpack_blocks(t->device, t->shape.precision, extent_of(&packing), &packing));
        TRY(transform_chunk(t, &t->inverse, &packing));
    }
    return OK;
}
