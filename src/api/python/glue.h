/* What the Python package needs beside the two C interfaces, since ctypes cannot name MPI's types.
 */
#pragma once

#include "api/c/whorl_fft.h"
#include "api/c/whorl_flow.h"

#pragma GCC visibility push(default)

int glue_mpi_has_started(void);
void glue_start_mpi(void);
int glue_mpi_is_running(void); /* false once it has been finalized */
const char *glue_mpi_version(void);

/* Python's own handlers cannot know the exit status, so they leave these two to C's. A rank that
 * exits with an error does not wait for the others, and so the launcher ends them. */
void glue_end_mpi_at_exit(void);
void glue_close_at_exit(WhorlFlow *flow);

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
int glue_ensemble_open(MPI_Fint comm, const char *path, const char *yaml,
                       const char *const *overrides, unsigned flags, int batch,
                       WhorlEnsemble **ensemble);
int glue_fft_create(MPI_Fint comm, const WhorlFftOptions *options, WhorlFft **plan);
/* The calling thread's current GPU, or -1. */
int glue_current_gpu(void);
/* Marks the end of the work that is now on a stream. */
void *glue_mark(void *stream);
/* Returns when that work is done, and frees the mark. Takes NULL. */
void glue_await(void *mark);

#pragma GCC visibility pop
