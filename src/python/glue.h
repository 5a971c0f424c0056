/* What the Python package needs beside the two C interfaces, since ctypes cannot name MPI's types.
 */
#pragma once

#include "fft/whorl_fft.h"
#include "library/whorl_flow.h"

#pragma GCC visibility push(default)

/* Starts MPI, unless the caller has. Returns whether it did. */
int glue_start_mpi(void);
int glue_mpi_is_running(void);
void glue_end_mpi(void);

/* A communicator goes by its Fortran handle, which is an integer in every MPI. */
MPI_Fint glue_world(void);
MPI_Fint glue_copy(MPI_Fint comm);
void glue_free(MPI_Fint comm);
int glue_rank(MPI_Fint comm);
int glue_ranks(MPI_Fint comm);
/* Collective. If any rank has a complaint, all are BAD_INPUT with the first as their message. */
int glue_agree(MPI_Fint comm, const char *complaint);

int glue_flow_create(MPI_Fint comm, const char *path, const char *yaml,
                     const char *const *overrides, unsigned flags, WhorlFlow **flow);
int glue_fft_create(MPI_Fint comm, const WhorlFftOptions *options, WhorlFft **plan);
/* The calling thread's current GPU, or -1. */
int glue_current_gpu(void);

#pragma GCC visibility pop
