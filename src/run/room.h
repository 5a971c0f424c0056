/* The memory that a launch has, and whether a run fits into it. */
#pragma once

#include "case/case.h"

/* A GPU's memory or a host's, which the ranks that use it share equally. */
typedef struct {
    char name[MPI_MAX_PROCESSOR_NAME + 32]; /* such as "GPU 1 on node07" */
    size_t free_bytes;
    int ranks;
} Store;

typedef struct {
    DeviceKind kind;
    Store gpu; /* unused on a CPU */
    Store host;
} Room;

/* Collective over the whole launch, before any run has taken memory. */
Status room_measure(MPI_Comm comm, const Device *device, Room *room);

/* BAD_INPUT, with the sizes and with what would fit, if this rank's share is too small. */
Status room_check(const Room *room, const Case *settings, int ranks);

/* The fewest GPUs with this much free memory that hold a run, at one rank each; 0 if none do. */
int fewest_gpus(const Case *settings, size_t free_bytes);
