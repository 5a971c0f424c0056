#include "python/glue.h"

#include "base/ranks.h"
#include "hdf/hdf.h"

int glue_start_mpi(void)
{
    int started = 0;
    MPI_Initialized(&started);
    if (started)
        return false;
    hdf_silence();
    int level = 0;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_SERIALIZED, &level);
    return true;
}

int glue_mpi_is_running(void)
{
    int ended = 0;
    MPI_Finalized(&ended);
    return !ended;
}

void glue_end_mpi(void)
{
    MPI_Finalize();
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
