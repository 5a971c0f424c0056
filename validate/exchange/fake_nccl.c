/* A libnccl.so.2 for host memory, made of MPI's messages. It fails when fake_nccl tells it to. */
#include "fake_nccl.h"

#include <mpi.h>
#include <string.h>

enum { MOST_REQUESTS = 256, ID_BYTE = 42, INVALID_ARGUMENT = 4 };

typedef struct {
    char bytes[128];
} UniqueId;

typedef struct {
    size_t size;
    unsigned magic, version;
    int blocking;
} Config;

FakeNccl fake_nccl;
static MPI_Request requests[MOST_REQUESTS];
static int request_count;

/* NOLINTBEGIN(readability-identifier-naming): these are NCCL's. */
int ncclGetUniqueId(UniqueId *id)
{
    memset(id, ID_BYTE, sizeof *id);
    return 0;
}

int ncclCommInitRankConfig(void **team, int ranks, UniqueId id, int rank, const Config *config)
{
    if (config->magic != 0xcafebeef || config->size < sizeof *config || config->blocking)
        return INVALID_ARGUMENT;
    *team = &fake_nccl;
    return id.bytes[127] == ID_BYTE && rank < ranks ? fake_nccl.start_result : INVALID_ARGUMENT;
}

int ncclCommDestroy(void *team)
{
    ((FakeNccl *)team)->destroyed++;
    return 0;
}

int ncclCommAbort(void *team)
{
    ((FakeNccl *)team)->aborted++;
    return 0;
}

int ncclGroupStart(void)
{
    request_count = 0;
    return 0;
}

int ncclGroupEnd(void)
{
    MPI_Status statuses[MOST_REQUESTS];
    return MPI_Waitall(request_count, requests, statuses);
}

int ncclSend(const void *from, size_t count, int type, int peer, void *team, void *stream)
{
    (void)team, (void)stream;
    return MPI_Isend(from, (int)count, MPI_BYTE, peer, type, MPI_COMM_WORLD,
                     &requests[request_count++]);
}

int ncclRecv(void *to, size_t count, int type, int peer, void *team, void *stream)
{
    (void)team, (void)stream;
    return MPI_Irecv(to, (int)count, MPI_BYTE, peer, type, MPI_COMM_WORLD,
                     &requests[request_count++]);
}

int ncclCommGetAsyncError(void *team, int *result)
{
    *result = ((FakeNccl *)team)->state;
    return 0;
}

const char *ncclGetErrorString(int result)
{
    return result == REMOTE_ERROR ? "a remote error" : "another error";
}

const char *ncclGetLastError(void *team)
{
    (void)team;
    return "its detail";
}
/* NOLINTEND(readability-identifier-naming) */
