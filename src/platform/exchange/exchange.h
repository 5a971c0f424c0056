/* An all-to-all between device buffers, made of point-to-point messages. */
#pragma once

#include "platform/base/pool.h"
#include "platform/exchange/awareness.h"
#include "platform/exchange/transfer.h"

#include <mpi.h>

typedef enum {
    EXCHANGE_AUTO,   /* direct if every rank's MPI surely takes device pointers; else NCCL or staged
                      */
    EXCHANGE_DIRECT, /* MPI gets device pointers; a CPU always does this */
    EXCHANGE_STAGED, /* through pinned host memory */
    EXCHANGE_NCCL,   /* NCCL gets device pointers */
} ExchangeKind;

typedef struct Exchange Exchange;

/* What exchange_create would take on each rank, at most. */
Bytes exchange_bytes(DeviceKind device, ExchangeKind kind, int ranks);

/* Turns the kind that the user asked for into another than auto, by what MPI can do. */
Status choose_exchange(ExchangeKind asked, CudaAwareness awareness, ExchangeKind *chosen);

/* Collective, and all ranks return the same status. */
Status exchange_create(MPI_Comm comm, Device *device, ExchangeKind kind, Exchange **exchange);
/* The same with nothing left to choose, so that a test can stage on a CPU and cut small messages.
 */
Status exchange_create_exactly(MPI_Comm comm, Device *device, ExchangeKind kind,
                               size_t message_bytes, Exchange **exchange);
/* What auto does where NCCL suits and MPI does not: staged if NCCL fails to start. */
Status exchange_create_nccl_or_staged(MPI_Comm comm, Device *device, Exchange **exchange);
void exchange_destroy(Exchange *exchange); /* takes NULL */

/* Never auto. */
ExchangeKind exchange_kind(const Exchange *exchange);
/* The bytes that this rank has sent to others so far. */
size_t exchange_bytes_sent(const Exchange *exchange);

/* Makes the transfers, and returns when all have ended. Two ranks list the transfers between them
 * in the same order, and no rank lists itself.
 *
 * It does not wait for the device's queue. Wait for the work that touches these buffers first;
 * other work that is queued then runs while the bytes travel. */
Status exchange_run(Exchange *exchange, const Transfer *transfers, int count);
