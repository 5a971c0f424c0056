/* Brings each rank its x-planes and takes the results back, in chunks that travel while the device
 * works on another. layout.h shows the buffers. */
#pragma once

#include "platform/exchange/exchange.h"
#include "spectral/pipeline/passes.h"

typedef struct {
    Slab planes; /* this rank's, in global x */
    int longest; /* the planes in any rank's chunk of this round, at most */
    Rows in, out;
} Chunk;

/* Queues the work on one chunk. It may overwrite the chunk's inputs once it has read them. */
typedef Status (*ChunkWork)(void *context, const Chunk *chunk);

typedef struct {
    const Setup *setup;
    int ranks, rank;
    int chunk_planes;
    Columns inboxes[2], outboxes[2];
    Exchange *exchange;
    Transfer *transfers;
    Event *done[2];
    bool overlaps;
} Transpose;

/* Takes the setup's columns and the mailboxes. A chunk is a multiple of `unit` planes. */
void transpose_allocate(Transpose *transpose, Setup *setup, int ranks, int rank, int unit,
                        Pool *pool);
/* Collective, and all ranks return the same status. */
Status transpose_connect(Transpose *transpose, MPI_Comm comm, ExchangeKind kind);
void transpose_close(Transpose *transpose);

/* Collective. Brings the first `fields_in` fields of the columns to the work, and leaves the
 * `fields_out` that it makes there. */
Status transpose_through(Transpose *transpose, int fields_in, int fields_out, ChunkWork work,
                         void *context);
