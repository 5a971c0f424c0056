/* Transfers between GPUs through NCCL, which needs nothing of MPI but its start. The library is
 * loaded on first use, so Whorl builds and runs without it. */
#pragma once

#include "platform/base/device.h"
#include "platform/exchange/transfer.h"

#include <mpi.h>

typedef struct Nccl Nccl;

/* Collective. BAD_INPUT, with the reason, unless every rank has the library and its own GPU. */
Status nccl_suits(MPI_Comm comm, const Device *device);

/* Collective, and all ranks return the same status. A transfer that takes `patience` seconds has
 * failed, and so has a start that takes as long, or a minute and a second for each rank. */
Status nccl_create(MPI_Comm comm, Device *device, double patience, Nccl **nccl);
void nccl_destroy(Nccl *nccl); /* takes NULL */

/* As exchange_run. */
Status nccl_run(Nccl *nccl, const Transfer *transfers, int count);
