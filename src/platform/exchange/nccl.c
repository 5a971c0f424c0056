#include "platform/exchange/nccl.h"

#include "platform/base/clock.h"
#include "platform/base/pool.h"
#include "platform/base/ranks.h"
#include "platform/base/symbols.h"
#include "platform/base/timed_barrier.h"

#include <limits.h>
#include <math.h>
#include <sched.h>
#include <stdlib.h>

#ifdef WHORL_HAS_CUDA
#include "platform/base/cuda_status.h"
#endif

/* What we use of NCCL 2's interface. ncclCommInitRankConfig is the youngest, from 2.14. */
enum { NCCL_SUCCESS = 0, NCCL_INVALID_USAGE = 5, NCCL_IN_PROGRESS = 7, NCCL_BYTE = 0 };

typedef struct {
    char bytes[128];
} UniqueId;

/* ncclConfig_t as 2.14 has it. Later versions take the rest as unset, by its size and version. */
typedef struct {
    size_t size;
    unsigned magic, version;
    int blocking;
    int unset; /* in the place of its padding */
} Config;

static struct {
    int (*unique_id)(UniqueId *id);
    int (*join)(void **team, int ranks, UniqueId id, int rank, Config *config);
    int (*destroy)(void *team);
    int (*abort)(void *team);
    int (*group_start)(void);
    int (*group_end)(void);
    int (*send)(const void *from, size_t count, int type, int peer, void *team, void *stream);
    int (*receive)(void *to, size_t count, int type, int peer, void *team, void *stream);
    int (*state)(void *team, int *result);
    const char *(*describe)(int result);
    const char *(*last_error)(void *team);
} library;

static const Symbol SYMBOLS[] = {
    {"ncclGetUniqueId", &library.unique_id},
    {"ncclCommInitRankConfig", &library.join},
    {"ncclCommDestroy", &library.destroy},
    {"ncclCommAbort", &library.abort},
    {"ncclGroupStart", &library.group_start},
    {"ncclGroupEnd", &library.group_end},
    {"ncclSend", &library.send},
    {"ncclRecv", &library.receive},
    {"ncclCommGetAsyncError", &library.state},
    {"ncclGetErrorString", &library.describe},
    {"ncclGetLastError", &library.last_error},
};

static const double FAREWELL_SECONDS = 10;
/* On a network that does not route, a start never ends. Each rank adds a second to this. */
static const double START_SECONDS = 60;

struct Nccl {
    MPI_Comm spare; /* for barriers that a rank may never come to */
    void *team;     /* the ncclComm_t; NULL once it has failed */
    void *stream;
    double patience;
};

/* No call blocks: what is still in progress is left to wait_until_done. */
static Status checked(int result)
{
    if (result == NCCL_SUCCESS || result == NCCL_IN_PROGRESS)
        return OK;
    const char *detail = library.last_error(NULL);
    return FAIL(result == NCCL_INVALID_USAGE ? BAD_INPUT : FAILED, "NCCL: %s%s%s",
                library.describe(result), *detail ? ": " : "", detail);
}

static Status load(void)
{
    if (symbols_load("libnccl.so.2", SYMBOLS, COUNT_OF(SYMBOLS)) == OK)
        return OK;
    return FAIL(BAD_INPUT, "exchange: nccl needs NCCL 2.14 or later on LD_LIBRARY_PATH (%s)",
                failure_message());
}

Status nccl_suits(MPI_Comm comm, const Device *device)
{
    const bool shares = count_sharers(comm, device).on_gpu > 1;
    TRY(agree(comm, shares ? FAIL(BAD_INPUT, "NCCL needs a GPU for each rank") : OK));
    return agree(comm, load());
}

/* NCCL's copies are kernels. They go first, or they would wait for the work that should hide them.
 */
static Status open_stream(Nccl *nccl, const Device *device)
{
#ifdef WHORL_HAS_CUDA
    int least = 0;
    int greatest = 0;
    if (device->kind == GPU) {
        TRY(CUDA(cudaDeviceGetStreamPriorityRange(&least, &greatest)));
        return CUDA(cudaStreamCreateWithPriority((cudaStream_t *)&nccl->stream,
                                                 cudaStreamNonBlocking, greatest));
    }
#endif
    (void)nccl, (void)device;
    return OK;
}

static Status poll_stream(const Nccl *nccl, bool *is_idle)
{
    *is_idle = true;
#ifdef WHORL_HAS_CUDA
    const cudaError_t error = nccl->stream ? cudaStreamQuery(nccl->stream) : cudaSuccess;
    *is_idle = error == cudaSuccess;
    if (error != cudaErrorNotReady)
        return cuda_status(error, "NCCL's stream");
#endif
    (void)nccl;
    return OK;
}

/* A kernel that waits for a dead rank never ends, so the host must not block on the stream. The
 * kernels are on the stream only once NCCL's state says so. */
static Status wait_until_done(const Nccl *nccl)
{
    const double deadline = clock_seconds() + nccl->patience;
    do {
        bool is_idle = false;
        int state = NCCL_SUCCESS;
        TRY(checked(library.state(nccl->team, &state)));
        TRY(checked(state));
        if (state == NCCL_SUCCESS)
            TRY(poll_stream(nccl, &is_idle));
        if (is_idle)
            return OK;
        sched_yield();
    } while (clock_seconds() < deadline);
    return FAIL(FAILED, "NCCL: no answer for %g s", nccl->patience);
}

static Status post(const Nccl *nccl, const Transfer *transfer)
{
    if (transfer->send_bytes > 0)
        TRY(checked(library.send(transfer->send, transfer->send_bytes, NCCL_BYTE, transfer->peer,
                                 nccl->team, nccl->stream)));
    if (transfer->receive_bytes > 0)
        TRY(checked(library.receive(transfer->receive, transfer->receive_bytes, NCCL_BYTE,
                                    transfer->peer, nccl->team, nccl->stream)));
    return OK;
}

static Status post_all(const Nccl *nccl, const Transfer *transfers, int count)
{
    TRY(checked(library.group_start()));
    Status status = OK;
    for (int i = 0; i < count && status == OK; i++)
        status = post(nccl, &transfers[i]);
    const int ended = library.group_end();
    return status == OK ? checked(ended) : status;
}

Status nccl_run(Nccl *nccl, const Transfer *transfers, int count)
{
    if (!nccl->team)
        return FAIL(FAILED, "NCCL has failed before");
    if (post_all(nccl, transfers, count) == OK && wait_until_done(nccl) == OK)
        return OK;
    library.abort(nccl->team); /* which ends its kernels */
    nccl->team = NULL;
    return FAIL(FAILED, "the exchange broke off; another rank or the network may have failed. %s",
                failure_message());
}

/* NCCL connects two ranks at their first message. A network that does not serve shows here. */
static Status greet_all(Nccl *nccl, Device *device)
{
    const int ranks = rank_count(nccl->spare);
    Pool pool = {.device = device};
    char *bytes = pool_take(&pool, 2 * (size_t)ranks);
    Transfer *transfers = pool_take_host(&pool, ranks * sizeof *transfers);
    Status status = pool.status;
    for (int i = 1; i < ranks && status == OK; i++)
        transfers[i - 1] =
            (Transfer){(rank_of(nccl->spare) + i) % ranks, bytes + i, 1, bytes + ranks + i, 1};
    if (status == OK)
        status = nccl_run(nccl, transfers, ranks - 1);
    pool_release(&pool);
    return status;
}

static Status join_team(Nccl *nccl, UniqueId id)
{
    Config config = {sizeof config, 0xcafebeef, 21400, .blocking = false, .unset = INT_MIN};
    const int ranks = rank_count(nccl->spare);
    const Status status =
        checked(library.join(&nccl->team, ranks, id, rank_of(nccl->spare), &config));
    if (status != OK)
        nccl->team = NULL;
    return status == OK ? wait_until_done(nccl) : status;
}

static Status connect_ranks(Nccl *nccl, Device *device)
{
    MPI_Comm comm = nccl->spare;
    TRY(agree(comm, load()));
    TRY(agree(comm, open_stream(nccl, device)));
    UniqueId id = {0};
    TRY(agree(comm, rank_of(comm) == 0 ? checked(library.unique_id(&id)) : OK));
    MPI_Bcast(&id, sizeof id, MPI_BYTE, 0, comm);
    Status status = agree(comm, join_team(nccl, id));
    if (status == OK)
        status = agree(comm, greet_all(nccl, device));
    if (status == OK)
        return OK;
    return FAIL(status,
                "NCCL did not start. Set NCCL_SOCKET_IFNAME to a network that joins the hosts, or "
                "use exchange: staged. %s",
                failure_message());
}

Status nccl_create(MPI_Comm comm, Device *device, double patience, Nccl **nccl)
{
    *nccl = NULL;
    Nccl *made = calloc(1, sizeof *made);
    Status status = agree(comm, made ? OK : FAIL(FAILED, "out of host memory"));
    if (!made || status != OK) {
        free(made);
        return status;
    }
    made->patience = fmin(patience, START_SECONDS + rank_count(comm));
    MPI_Comm_dup(comm, &made->spare);
    status = connect_ranks(made, device);
    made->patience = patience;
    if (status == OK) {
        *nccl = made;
        return OK;
    }
    if (made->team)
        library.abort(made->team);
    made->team = NULL;
    nccl_destroy(made);
    return status;
}

/* An orderly end waits for the other ranks, which do not come if this one has failed alone. */
static bool all_ranks_leave(const Nccl *nccl)
{
    const double deadline = clock_seconds() + fmin(FAREWELL_SECONDS, nccl->patience);
    MPI_Request request;
    MPI_Ibarrier(nccl->spare, &request);
    int arrived = 0;
    for (; !arrived && clock_seconds() < deadline; sleep_seconds(0.001))
        MPI_Test(&request, &arrived, MPI_STATUS_IGNORE);
    return arrived;
}

void nccl_destroy(Nccl *nccl)
{
    if (!nccl)
        return;
    const bool has_waited_in_vain = nccl->team && !all_ranks_leave(nccl);
    if (nccl->team)
        (has_waited_in_vain ? library.abort : library.destroy)(nccl->team);
#ifdef WHORL_HAS_CUDA
    if (nccl->stream)
        cudaStreamDestroy(nccl->stream);
#endif
    if (!has_waited_in_vain) /* or it still holds the barrier */
        MPI_Comm_free(&nccl->spare);
    free(nccl);
}
