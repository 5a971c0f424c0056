/* The memory that a launch has. */
#pragma once

#include "platform/base/device.h"

#include <mpi.h>

/* A GPU's memory or a host's, which the ranks that use it share equally. */
typedef struct {
    char name[MPI_MAX_PROCESSOR_NAME + 32]; /* such as "GPU 1 on node07" */
    size_t free_bytes;
    int ranks;
} Memory;

typedef struct {
    DeviceKind kind;
    Memory gpu; /* unused on a CPU */
    Memory host;
} AvailableMemory;

/* Collective over the whole launch, before any run has taken memory. */
Status memory_measure(MPI_Comm comm, const Device *device, AvailableMemory *available);
