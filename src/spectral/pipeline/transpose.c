#include "spectral/pipeline/transpose.h"

#include "platform/base/ranks.h"

/* The first chunk in and the last one out cannot hide, and the mailboxes hold two chunks each way.
 * Both ask for many rounds; the cost of a message asks for few. */
enum { ROUNDS = 8 };

static Slab rows_of(const Transpose *transpose, int rank)
{
    const Modes *modes = &transpose->setup->modes;
    return slab_piece((Slab){0, modes->count[Y]}, modes->slab_width, rank);
}

static Slab chunk_of(const Transpose *transpose, int rank, int round)
{
    const Slab planes = slab_of(transpose->setup->modes.grid.n[X], transpose->ranks, rank);
    return round < 0 ? (Slab){0, 0} : slab_piece(planes, transpose->chunk_planes, round);
}

static bool is_cylinder(const Modes *modes)
{
    return modes->is_packed && !modes->grid.is_2d;
}

/* The bytes of one plane of a rank's rows. */
static int64_t plane_bytes_of(const Transpose *transpose, int rank)
{
    const Setup *setup = transpose->setup;
    const Slab rows = rows_of(transpose, rank);
    if (!is_cylinder(&setup->modes))
        return (int64_t)setup->modes.slab_width * row_bytes_of(setup, 0);
    if (setup->row_places && rows.count > 0)
        return setup->row_places[number_in_row(&setup->modes, rows.first)].plane_stride;
    int64_t bytes = 0;
    for (int row = rows.first; row < rows.first + rows.count; row++)
        bytes += row_bytes_of(setup, row);
    return bytes;
}

/* Returns the device's table. */
static const RowPlace *place_rows(const Transpose *transpose, Setup *setup, int64_t peer_stride,
                                  Pool *pool)
{
    const Modes *modes = &setup->modes;
    if (!is_cylinder(modes))
        return NULL;
    const size_t bytes = modes->count[Y] * sizeof(RowPlace);
    RowPlace *places = pool_take(pool, bytes);
    RowPlace *here = pool_take_host(pool, bytes);
    if (!here || pool->status != OK)
        return NULL;
    for (int rank = 0; rank < transpose->ranks; rank++) {
        const Slab rows = rows_of(transpose, rank);
        RowPlace place = {.plane_stride = (int32_t)plane_bytes_of(transpose, rank),
                          .is_own = rank == transpose->rank};
        place.offset = place.is_own ? 0 : mailbox_block(transpose->rank, rank) * peer_stride;
        for (int row = rows.first; row < rows.first + rows.count; row++) {
            place.length = row_length(modes, row);
            here[modes->cut[Y] + number_in_row(modes, row)] = place;
            place.offset += row_bytes_of(setup, row);
        }
    }
    setup->row_places = here + modes->cut[Y];
    pool->status = device_copy_now(setup->device, places, here, bytes);
    return places + modes->cut[Y];
}

static Columns take_planes(Columns block, int64_t planes, int fields, Pool *pool)
{
    block.field_stride = planes * block.plane_stride;
    block.values = pool_take(pool, fields * block.field_stride);
    return block;
}

void transpose_allocate(Transpose *transpose, Setup *setup, int ranks, int rank, int unit,
                        Pool *pool)
{
    const Modes *modes = &setup->modes;
    const Room *room = &setup->room;
    const int nx = modes->grid.n[X];
    *transpose = (Transpose){
        .setup = setup,
        .ranks = ranks,
        .rank = rank,
        .chunk_planes = ranks == 1 ? nx : slab_width(slab_width(nx, ranks, 1), ROUNDS, unit),
        .overlaps = true};

    Columns mail = {.row_stride = modes->pitch * (int)complex_bytes(setup->precision)};
    for (int peer = 0; peer < ranks; peer++)
        mail.plane_stride = MAX(mail.plane_stride, plane_bytes_of(transpose, peer));
    Columns own = mail;
    own.plane_stride = plane_bytes_of(transpose, rank);
    own.places = place_rows(transpose, setup, transpose->chunk_planes * mail.plane_stride, pool);

    /* The terms overwrite the inputs. */
    setup->columns = take_planes(own, nx, MAX(room->columns_in, room->columns_out), pool);
    const int owners = (int)divide_up(modes->count[Y], modes->slab_width);
    const int64_t mail_planes = (int64_t)(owners - (rank < owners)) * transpose->chunk_planes;
    for (int i = 0; i < 2; i++) {
        transpose->inboxes[i] = take_planes(mail, mail_planes, room->columns_in, pool);
        transpose->outboxes[i] = take_planes(mail, mail_planes, room->columns_out, pool);
    }
    const size_t transfers = (size_t)ranks * (room->columns_in + room->columns_out);
    transpose->transfers = pool_take_host(pool, transfers * sizeof(Transfer));
}

Status transpose_connect(Transpose *transpose, MPI_Comm comm, ExchangeKind kind)
{
    Device *device = transpose->setup->device;
    for (int i = 0; i < 2; i++)
        TRY(agree(comm, event_create(device, &transpose->done[i])));
    return exchange_create(comm, device, kind, &transpose->exchange);
}

void transpose_close(Transpose *transpose)
{
    exchange_destroy(transpose->exchange);
    for (int i = 0; i < 2; i++)
        event_destroy(transpose->setup->device, transpose->done[i]);
}

static Rows rows_in_round(const Transpose *transpose, const Columns *mailboxes, int round)
{
    const Setup *setup = transpose->setup;
    const int width = setup->modes.slab_width;
    Rows rows = {.own = setup->columns,
                 .mailbox = mailboxes[round % 2],
                 .peer_stride = transpose->chunk_planes * mailboxes->plane_stride,
                 .rank = transpose->rank,
                 .width = width,
                 .inverse_width = (uint32_t)divide_up((int64_t)1 << 31, width)};
    rows.own.values = column_plane(&rows.own, 0, chunk_of(transpose, rows.rank, round).first);
    return rows;
}

/* The transfer that takes our rows of the peer's chunk to it, and brings its rows of ours. */
static Transfer inbound(const Transpose *transpose, const Columns *mailboxes, int peer, int field,
                        int round)
{
    const Columns *columns = &transpose->setup->columns;
    const Slab theirs = chunk_of(transpose, peer, round);
    const Slab ours = chunk_of(transpose, transpose->rank, round);
    const Slab their_rows = rows_of(transpose, peer);
    Transfer transfer = {.peer = peer};
    if (theirs.count > 0 && rows_of(transpose, transpose->rank).count > 0) {
        transfer.send = column_plane(columns, field, theirs.first);
        transfer.send_bytes = theirs.count * columns->plane_stride;
    }
    if (ours.count > 0 && their_rows.count > 0) {
        const Rows rows = rows_in_round(transpose, mailboxes, round);
        transfer.receive = peer_block(&rows, field, peer);
        transfer.receive_bytes = ours.count * plane_bytes_of(transpose, peer);
    }
    return transfer;
}

static Transfer reversed(Transfer transfer)
{
    return (Transfer){.peer = transfer.peer,
                      .send = transfer.receive,
                      .send_bytes = transfer.receive_bytes,
                      .receive = (void *)transfer.send,
                      .receive_bytes = transfer.send_bytes};
}

/* What travels beside a round's work: the results of the round before, and the next one's inputs.
 */
static Status exchange_around(Transpose *transpose, int round, int fields_in, int fields_out)
{
    Transfer *next = transpose->transfers;
    for (int distance = 1; distance < transpose->ranks; distance++) {
        const int peer = (transpose->rank + distance) % transpose->ranks;
        for (int field = 0; field < fields_in; field++)
            *next++ = inbound(transpose, transpose->inboxes, peer, field, round + 1);
        for (int field = 0; field < fields_out; field++)
            *next++ = reversed(inbound(transpose, transpose->outboxes, peer, field, round - 1));
    }
    return exchange_run(transpose->exchange, transpose->transfers,
                        (int)(next - transpose->transfers));
}

static Status work_on(const Transpose *transpose, int round, ChunkWork work, void *context)
{
    const Chunk chunk = {.planes = chunk_of(transpose, transpose->rank, round),
                         .longest = chunk_of(transpose, 0, round).count,
                         .in = rows_in_round(transpose, transpose->inboxes, round),
                         .out = rows_in_round(transpose, transpose->outboxes, round)};
    return work(context, &chunk);
}

Status transpose_through(Transpose *transpose, int fields_in, int fields_out, ChunkWork work,
                         void *context)
{
    if (transpose->ranks == 1)
        return work_on(transpose, 0, work, context);

    const Device *device = transpose->setup->device;
    TRY(device_wait(device));
    TRY(exchange_around(transpose, -1, fields_in, fields_out));
    int round = 0;
    for (; chunk_of(transpose, 0, round).count > 0; round++) {
        TRY(work_on(transpose, round, work, context));
        TRY(event_record(device, transpose->done[round % 2]));
        if (!transpose->overlaps)
            TRY(device_wait(device));
        if (round > 0)
            TRY(event_wait(device, transpose->done[(round - 1) % 2]));
        TRY(exchange_around(transpose, round, fields_in, fields_out));
    }
    TRY(device_wait(device));
    return exchange_around(transpose, round, fields_in, fields_out);
}
