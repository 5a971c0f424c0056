#include "api/python/glue.h"

#include "io/hdf/hdf.h"
#include "platform/base/gate.h"
#include "platform/base/ranks.h"

#include <stdio.h>
#include <stdlib.h>

#ifdef WHORL_HAS_CUDA
#include "platform/base/cuda_status.h"
#endif

int glue_mpi_has_started(void)
{
    int started = 0;
    MPI_Initialized(&started);
    return started;
}

void glue_start_mpi(void)
{
    GATE(NULL);
    hdf_silence();
    int level = 0;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_SERIALIZED, &level);
}

int glue_mpi_is_running(void)
{
    int ended = 0;
    MPI_Finalized(&ended);
    return !ended;
}

const char *glue_mpi_version(void)
{
    static char version[MPI_MAX_LIBRARY_VERSION_STRING];
    int length = 0;
    MPI_Get_library_version(version, &length);
    return version;
}

static void end_mpi(int exit_status, void *unused)
{
    (void)unused;
    if (glue_mpi_is_running() && (exit_status == 0 || rank_count(MPI_COMM_WORLD) == 1))
        MPI_Finalize();
}

void glue_end_mpi_at_exit(void)
{
    on_exit(end_mpi, NULL);
}

static void say_if_failed(WhorlFlowStatus status)
{
    if (status != WHORL_FLOW_OK)
        fprintf(stderr, "whorl: %s\n", whorl_flow_message());
}

static int close_flow(MPI_Comm self, int key, void *flow, void *unused)
{
    (void)self, (void)key, (void)unused;
    say_if_failed(whorl_flow_close(flow));
    return MPI_SUCCESS;
}

/* It runs after end_mpi. If MPI has not ended by then, close_flow will never be called. */
static void abandon_flow(int exit_status, void *flow)
{
    (void)exit_status;
    if (glue_mpi_is_running())
        say_if_failed(whorl_flow_abandon(flow));
}

void glue_close_at_exit(WhorlFlow *flow)
{
    /* MPI_Finalize first deletes the attributes of MPI_COMM_SELF, whoever calls it. */
    int key = 0;
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, close_flow, &key, NULL);
    MPI_Comm_set_attr(MPI_COMM_SELF, key, flow);
    on_exit(abandon_flow, flow);
}

MPI_Fint glue_world(void)
{
    return MPI_Comm_c2f(MPI_COMM_WORLD);
}

MPI_Fint glue_copy(MPI_Fint comm)
{
    MPI_Comm copy;
    MPI_Comm_dup(MPI_Comm_f2c(comm), &copy);
    return MPI_Comm_c2f(copy);
}

void glue_free(MPI_Fint comm)
{
    MPI_Comm copy = MPI_Comm_f2c(comm);
    MPI_Comm_free(&copy);
}

int glue_rank(MPI_Fint comm)
{
    return rank_of(MPI_Comm_f2c(comm));
}

int glue_ranks(MPI_Fint comm)
{
    return rank_count(MPI_Comm_f2c(comm));
}

int glue_agree(MPI_Fint comm, const char *complaint)
{
    return (int)agree(MPI_Comm_f2c(comm), complaint ? FAIL(BAD_INPUT, "%s", complaint) : OK);
}

int glue_flow_create(MPI_Fint comm, const char *path, const char *yaml,
                     const char *const *overrides, unsigned flags, WhorlFlow **flow)
{
    return (int)(path ? whorl_flow_from_file(MPI_Comm_f2c(comm), path, overrides, flags, flow)
                      : whorl_flow_from_yaml(MPI_Comm_f2c(comm), yaml, overrides, flags, flow));
}

int glue_ensemble_open(MPI_Fint comm, const char *path, const char *yaml,
                       const char *const *overrides, unsigned flags, int batch,
                       WhorlEnsemble **ensemble)
{
    return (int)whorl_ensemble_open(MPI_Comm_f2c(comm), path, yaml, overrides, flags, batch,
                                    ensemble);
}

int glue_fft_create(MPI_Fint comm, const WhorlFftOptions *options, WhorlFft **plan)
{
    return (int)whorl_fft_create(MPI_Comm_f2c(comm), options, plan);
}

int glue_current_gpu(void)
{
    Device device = {0};
    const int index = device_open(GPU, &device) == OK ? device.index : -1;
    device_close(&device);
    return index;
}

void *glue_mark(void *stream)
{
#ifdef WHORL_HAS_CUDA
    cudaEvent_t event = NULL;
    if (cudaEventCreateWithFlags(&event, cudaEventDisableTiming) == cudaSuccess)
        cudaEventRecord(event, stream);
    else
        cudaStreamSynchronize(stream);
    return event;
#else
    (void)stream;
    return NULL;
#endif
}

void glue_await(void *mark)
{
#ifdef WHORL_HAS_CUDA
    if (mark) {
        cudaEventSynchronize(mark);
        cudaEventDestroy(mark);
    }
#endif
    (void)mark;
}
