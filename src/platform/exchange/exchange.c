/* Each rank sends to the rank 1 ahead of it, then 2 ahead, and so on, and receives from the rank 1
 * behind it, then 2 behind. Only a window of messages is under way in each direction. That cannot
 * deadlock: in this order, the first message anywhere that has not arrived is the oldest in both
 * its sender's window and its receiver's. */
#include "platform/exchange/exchange.h"

#include "platform/base/ranks.h"
#include "platform/exchange/nccl.h"

#include <stdlib.h>
#include <string.h>

enum {
    DIRECT_WINDOW = 32,
    STAGED_WINDOW = 4,
    SLOTS = 2 * STAGED_WINDOW, /* half are with MPI while the others are being copied */
};

#define DIRECT_MESSAGE_BYTES GIB /* MPI counts in ints */
#define STAGED_MESSAGE_BYTES (4 * MIB)

/* Far longer than ranks that are alive keep each other waiting. */
static const double NCCL_PATIENCE_SECONDS = 600;

typedef struct {
    int peer;
    char *memory;
    size_t bytes;
} Message;

/* One direction of travel. Message m uses request m % window and slot m % SLOTS. */
typedef struct {
    Message *messages;
    size_t count;
    size_t copied, posted, ended; /* how many have come this far; only sends are copied first */
    MPI_Request requests[DIRECT_WINDOW];
    Device queue; /* for the copies to or from the slots */
    char *slots[SLOTS];
    Event *slot_copied[SLOTS];
} Lane;

struct Exchange {
    MPI_Comm comm;
    int rank, ranks;
    ExchangeKind kind;
    bool staged;
    Nccl *nccl; /* which then does the work, if there is any */
    size_t message_bytes, window, bytes_sent;
    Pool pool;
    Lane out, in;
};

Bytes exchange_bytes(DeviceKind device, ExchangeKind kind, int ranks)
{
    const bool may_stage =
        device == GPU && ranks > 1 && (kind == EXCHANGE_AUTO || kind == EXCHANGE_STAGED);
    return (Bytes){.host = may_stage ? STAGED_MESSAGE_BYTES * SLOTS * 2 : 0};
}

static Status open_slots(Exchange *exchange, Lane *lane)
{
    TRY(device_open(exchange->pool.device->kind, &lane->queue));
    for (int slot = 0; slot < SLOTS; slot++) {
        lane->slots[slot] = pool_take_host(&exchange->pool, exchange->message_bytes);
        TRY(event_create(&lane->queue, &lane->slot_copied[slot]));
    }
    return exchange->pool.status;
}

static void close_lane(Lane *lane)
{
    for (int slot = 0; slot < SLOTS; slot++)
        event_destroy(&lane->queue, lane->slot_copied[slot]);
    device_close(&lane->queue);
    free(lane->messages);
}

static Status open_lanes(Exchange *exchange)
{
    if (!exchange->staged || exchange->ranks == 1)
        return OK;
    TRY(open_slots(exchange, &exchange->out));
    return open_slots(exchange, &exchange->in);
}

Status exchange_create_exactly(MPI_Comm comm, Device *device, ExchangeKind kind,
                               size_t message_bytes, Exchange **exchange)
{
    Exchange *made = calloc(1, sizeof *made);
    MPI_Comm own = MPI_COMM_NULL;
    MPI_Comm_dup(comm, &own);
    if (made) {
        made->comm = own;
        made->rank = rank_of(own);
        made->ranks = rank_count(own);
        made->kind = kind;
        made->staged = kind == EXCHANGE_STAGED;
        made->message_bytes = message_bytes;
        made->window = made->staged ? STAGED_WINDOW : DIRECT_WINDOW;
        made->pool.device = device;
        MPI_Comm_set_errhandler(own, MPI_ERRORS_ARE_FATAL);
    }
    Status status = agree(comm, made ? open_lanes(made) : FAIL(FAILED, "out of host memory"));
    if (made && status == OK && kind == EXCHANGE_NCCL && made->ranks > 1)
        status = nccl_create(comm, device, NCCL_PATIENCE_SECONDS, &made->nccl);
    *exchange = status == OK ? made : NULL;
    if (status != OK)
        exchange_destroy(made);
    return status;
}

Status choose_exchange(ExchangeKind asked, CudaAwareness awareness, ExchangeKind *chosen)
{
    if (asked == EXCHANGE_DIRECT && awareness == UNAWARE)
        return FAIL(BAD_INPUT, "exchange: direct needs a CUDA-aware MPI, and this one says that "
                               "it is not; use exchange: nccl or staged, or set " AWARENESS_VARIABLE
                               "=1 if you know better");
    const ExchangeKind safe = awareness == AWARE ? EXCHANGE_DIRECT : EXCHANGE_STAGED;
    *chosen = asked == EXCHANGE_AUTO ? safe : asked;
    return OK;
}

Status exchange_create_nccl_or_staged(MPI_Comm comm, Device *device, Exchange **exchange)
{
    if (exchange_create_exactly(comm, device, EXCHANGE_NCCL, 0, exchange) == OK)
        return OK;
    return exchange_create_exactly(comm, device, EXCHANGE_STAGED, STAGED_MESSAGE_BYTES, exchange);
}

Status exchange_create(MPI_Comm comm, Device *device, ExchangeKind kind, Exchange **exchange)
{
    *exchange = NULL;
    int awareness = device->kind == GPU ? (int)mpi_cuda_awareness() : AWARE;
    MPI_Allreduce(MPI_IN_PLACE, &awareness, 1, MPI_INT, MPI_MIN, comm);
    if (device->kind == CPU)
        kind = EXCHANGE_DIRECT;
    else if (rank_count(comm) == 1) /* nothing travels, so any MPI will do */
        awareness = AWARE;
    if (kind == EXCHANGE_AUTO && awareness != AWARE && nccl_suits(comm, device) == OK)
        return exchange_create_nccl_or_staged(comm, device, exchange);
    TRY(choose_exchange(kind, (CudaAwareness)awareness, &kind));
    const size_t cap = kind == EXCHANGE_STAGED ? STAGED_MESSAGE_BYTES : DIRECT_MESSAGE_BYTES;
    return exchange_create_exactly(comm, device, kind, cap, exchange);
}

void exchange_destroy(Exchange *exchange)
{
    if (!exchange)
        return;
    nccl_destroy(exchange->nccl);
    close_lane(&exchange->out);
    close_lane(&exchange->in);
    pool_release(&exchange->pool);
    MPI_Comm_free(&exchange->comm);
    free(exchange);
}

ExchangeKind exchange_kind(const Exchange *exchange)
{
    return exchange->kind;
}

size_t exchange_bytes_sent(const Exchange *exchange)
{
    return exchange->bytes_sent;
}

/* What a transfer moves in a lane's direction, and how far ahead or behind its peer is. */
static Message message_of(const Exchange *exchange, const Lane *lane, const Transfer *transfer,
                          int *shift)
{
    const bool is_out = lane == &exchange->out;
    const int ahead = transfer->peer - exchange->rank;
    *shift = (exchange->ranks + (is_out ? ahead : -ahead)) % exchange->ranks;
    return is_out ? (Message){transfer->peer, (char *)transfer->send, transfer->send_bytes}
                  : (Message){transfer->peer, transfer->receive, transfer->receive_bytes};
}

/* Cuts the buffers into messages, in the order of their shifts. It sorts by counting, since a
 * search for each peer's transfers would outlast a stage's kernels on a thousand ranks. */
static Status list_messages(const Exchange *exchange, Lane *lane, const Transfer *transfers,
                            int count)
{
    const size_t cap = exchange->message_bytes;
    size_t starts[exchange->ranks + 1];
    memset(starts, 0, sizeof starts);
    int shift = 0;
    for (int i = 0; i < count; i++) {
        const Message whole = message_of(exchange, lane, &transfers[i], &shift);
        starts[shift + 1] += divide_up((int64_t)whole.bytes, (int64_t)cap);
    }
    for (shift = 0; shift < exchange->ranks; shift++)
        starts[shift + 1] += starts[shift];

    lane->count = starts[exchange->ranks];
    lane->copied = lane->posted = lane->ended = 0;
    free(lane->messages);
    lane->messages = calloc(lane->count + 1, sizeof *lane->messages);
    if (!lane->messages)
        return FAIL(FAILED, "out of host memory for %zu messages", lane->count);
    for (int i = 0; i < count; i++) {
        const Message whole = message_of(exchange, lane, &transfers[i], &shift);
        for (size_t done = 0; done < whole.bytes; done += cap)
            lane->messages[starts[shift]++] =
                (Message){whole.peer, whole.memory + done, MIN(cap, whole.bytes - done)};
    }
    return OK;
}

static Status copy_and_record(Lane *lane, size_t slot, void *to, const void *from, size_t bytes)
{
    TRY(device_copy(&lane->queue, to, from, bytes));
    return event_record(&lane->queue, lane->slot_copied[slot]);
}

static Status fill_free_slots(Lane *out)
{
    for (; out->copied < MIN(out->count, out->ended + SLOTS); out->copied++) {
        const Message *message = &out->messages[out->copied];
        const size_t slot = out->copied % SLOTS;
        TRY(copy_and_record(out, slot, out->slots[slot], message->memory, message->bytes));
    }
    return OK;
}

/* Hands MPI as many messages as the window has room for. */
static Status post(Exchange *exchange, Lane *lane)
{
    for (; lane->posted < MIN(lane->count, lane->ended + exchange->window); lane->posted++) {
        Message message = lane->messages[lane->posted];
        MPI_Request *request = &lane->requests[lane->posted % exchange->window];
        if (exchange->staged) {
            TRY(event_wait(&lane->queue, lane->slot_copied[lane->posted % SLOTS]));
            message.memory = lane->slots[lane->posted % SLOTS];
        }
        const int bytes = (int)message.bytes;
        if (lane == &exchange->in)
            MPI_Irecv(message.memory, bytes, MPI_BYTE, message.peer, 0, exchange->comm, request);
        else
            MPI_Isend(message.memory, bytes, MPI_BYTE, message.peer, 0, exchange->comm, request);
    }
    return OK;
}

static MPI_Request oldest_request(const Lane *lane, size_t window)
{
    return lane->ended < lane->posted ? lane->requests[lane->ended % window] : MPI_REQUEST_NULL;
}

/* Waits for the oldest send or the oldest receive, whichever ends first. */
static Status end_one(Exchange *exchange)
{
    Lane *out = &exchange->out;
    Lane *in = &exchange->in;
    MPI_Request oldest[] = {oldest_request(out, exchange->window),
                            oldest_request(in, exchange->window)};
    int which = 0;
    MPI_Waitany(COUNT_OF(oldest), oldest, &which, MPI_STATUS_IGNORE);
    if (which == 0) {
        exchange->bytes_sent += out->messages[out->ended++].bytes;
        return OK;
    }
    const size_t slot = in->ended % SLOTS;
    const Message *message = &in->messages[in->ended++];
    return exchange->staged
               ? copy_and_record(in, slot, message->memory, in->slots[slot], message->bytes)
               : OK;
}

Status exchange_run(Exchange *exchange, const Transfer *transfers, int count)
{
    if (exchange->nccl) {
        for (int i = 0; i < count; i++)
            exchange->bytes_sent += transfers[i].send_bytes;
        return nccl_run(exchange->nccl, transfers, count);
    }
    Lane *out = &exchange->out;
    Lane *in = &exchange->in;
    TRY(list_messages(exchange, out, transfers, count));
    TRY(list_messages(exchange, in, transfers, count));
    while (out->ended < out->count || in->ended < in->count) {
        if (exchange->staged)
            TRY(fill_free_slots(out));
        TRY(post(exchange, in));
        TRY(post(exchange, out));
        TRY(end_one(exchange));
    }
    return exchange->staged && in->count > 0 ? device_wait(&in->queue) : OK;
}
