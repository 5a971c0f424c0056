/* An all-to-all in which every word tells its sender, its receiver and its place. */
#include "platform/base/ranks.h"
#include "platform/exchange/nccl.h"
#include "tools/health/checks.h"

/* What each rank sends in all. */
static const size_t OUTBOX_BYTES[] = {[CPU] = 8 * MIB, [GPU] = 128 * MIB};

typedef struct {
    const Run *run;
    Exchange *exchange;
    int peers;
    int64_t words; /* for each peer */
    size_t bytes;  /* of a box */
    /* Block i goes to the rank i + 1 ahead, or comes from the rank i + 1 behind. */
    uint64_t *outbox, *inbox;
    uint64_t *on_host;
    Transfer *transfers;
} AllToAll;

uint64_t message_word(int sender, int receiver, int64_t place)
{
    return random_key(random_key(sender, receiver), place);
}

void verify_inbox(const uint64_t *inbox, int64_t words, int rank, int ranks, Finding *finding)
{
    int64_t wrong = 0;
    for (int block = 0; block < ranks - 1; block++) {
        const int sender = (rank + ranks - 1 - block) % ranks;
        for (int64_t place = 0; place < words; place++)
            wrong += inbox[block * words + place] != message_word(sender, rank, place);
        if (wrong > 0)
            finding_fault(finding, "wrong words came from rank %d", sender);
    }
    finding_judge(finding, (double)wrong, 0);
}

static Status pack(AllToAll *all, Pool *pool)
{
    all->outbox = pool_take(pool, all->bytes);
    all->inbox = pool_take(pool, all->bytes);
    all->on_host = pool_take_host(pool, all->bytes);
    all->transfers = pool_take_host(pool, all->peers * sizeof(Transfer));
    TRY(pool->status);
    const int rank = rank_of(all->run->comm);
    const size_t block_bytes = all->words * sizeof(uint64_t);
    for (int block = 0; block < all->peers; block++) {
        const int peer = (rank + 1 + block) % (all->peers + 1);
        for (int64_t place = 0; place < all->words; place++)
            all->on_host[block * all->words + place] = message_word(rank, peer, place);
        all->transfers[block] =
            (Transfer){peer, all->outbox + block * all->words, block_bytes,
                       all->inbox + (all->peers - 1 - block) * all->words, block_bytes};
    }
    return device_copy_now(all->run->device, all->outbox, all->on_host, all->bytes);
}

static Status line_up(const void *context)
{
    const AllToAll *all = context;
    TRY(device_zero(all->run->device, all->inbox, all->bytes));
    TRY(device_wait(all->run->device));
    MPI_Barrier(all->run->comm);
    return OK;
}

static Status send_all(const void *context)
{
    const AllToAll *all = context;
    return exchange_run(all->exchange, all->transfers, all->peers);
}

/* Collective. NULL if there is none. */
static const char *reason_to_skip(const Checker *checker, ExchangeKind kind)
{
    const Run *run = &checker->run;
    if (rank_count(run->comm) == 1)
        return "one rank has nobody to send to";
    if (kind == EXCHANGE_STAGED || kind == exchange_kind(checker->exchange))
        return NULL;
    if (kind == EXCHANGE_DIRECT)
        return "a run would not take it; exchange=direct tries it";
    return nccl_suits(run->comm, run->device) == OK ? NULL : failure_message();
}

Status check_exchange(Checker *checker, const Task *task, Finding *finding)
{
    const Run *run = &checker->run;
    const int ranks = rank_count(run->comm);
    const char *obstacle = reason_to_skip(checker, task->exchange);
    if (obstacle) {
        finding_skip(finding, obstacle);
        return OK;
    }
    AllToAll all = {.run = run, .peers = ranks - 1};
    all.words = (int64_t)(OUTBOX_BYTES[run->device->kind] / sizeof(uint64_t) / all.peers);
    all.bytes = sizeof(uint64_t) * all.words * all.peers;
    TRY(agree(run->comm, pack(&all, &checker->pool)));
    TRY(exchange_create(run->comm, run->device, task->exchange, &all.exchange));
    const Trial trial = {line_up, send_all, &all, all.inbox, all.bytes, all.on_host};
    const Status status = trial_run(checker, &trial, finding);
    exchange_destroy(all.exchange);
    TRY(status);
    verify_inbox(all.on_host, all.words, rank_of(run->comm), ranks, finding);
    finding->figures[BANDWIDTH] = 1e-9 * (double)all.bytes / finding->figures[SECONDS];
    return OK;
}
