/* Whether MPI takes pointers to GPU memory. One that does not would crash on them. */
#pragma once

#include "exchange/exchange.h"

typedef enum { UNAWARE, PERHAPS_AWARE, AWARE } CudaAwareness;

/* What this rank's MPI says of itself, as far as that can be trusted. */
CudaAwareness mpi_cuda_awareness(void);

/* Turns the kind that the user asked for into direct or staged, for buffers on a GPU. */
Status choose_exchange(ExchangeKind asked, CudaAwareness awareness, ExchangeKind *chosen);
