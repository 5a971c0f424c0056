/* Whether MPI takes pointers to GPU memory. One that does not would crash on them. */
#pragma once

#define AWARENESS_VARIABLE "WHORL_CUDA_AWARE_MPI"

typedef enum { UNAWARE, PERHAPS_AWARE, AWARE } CudaAwareness;

/* What this rank's MPI says of itself, as far as that can be trusted. It is not asked if the user
 * has set AWARENESS_VARIABLE to 1. */
CudaAwareness mpi_cuda_awareness(void);
