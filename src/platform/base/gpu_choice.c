#include "platform/base/gpu_choice.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define BROKEN_DRIVER "a broken NVIDIA driver"

bool blames_driver(const char *message)
{
    return strstr(message, BROKEN_DRIVER) != NULL;
}

int gpu_for_rank(Environment environment, int count)
{
    /* Slurm's comes last: ranks that mpirun starts inside a job all inherit it as 0. */
    static const char *const local_ranks[] = {"OMPI_COMM_WORLD_LOCAL_RANK", "MPI_LOCALRANKID",
                                              "MV2_COMM_WORLD_LOCAL_RANK", "PALS_LOCAL_RANKID",
                                              "SLURM_LOCALID"};
    for (int i = 0; i < COUNT_OF(local_ranks); i++) {
        const char *value = environment(local_ranks[i]);
        if (value && *value)
            return (int)(strtoul(value, NULL, 10) % (unsigned)count);
    }
    return 0;
}

#ifdef WHORL_HAS_CUDA

#include "platform/base/cuda_status.h"

Status gpu_count(int *count)
{
    const cudaError_t error = cudaGetDeviceCount(count);
    if (error == cudaSuccess && *count > 0)
        return OK;
    *count = 0;
    int driver = 0;
    cudaDriverGetVersion(&driver);
    if (driver == 0)
        return FAIL(BAD_INPUT, "no GPU here: this host has no NVIDIA driver");
    const char *visible = getenv("CUDA_VISIBLE_DEVICES");
    if (error == cudaErrorNoDevice && visible)
        return FAIL(BAD_INPUT, "no GPU here: CUDA_VISIBLE_DEVICES is \"%s\"", visible);
    if (error == cudaErrorNoDevice || error == cudaSuccess)
        return FAIL(BAD_INPUT, "no GPU here: %s", cudaGetErrorString(cudaErrorNoDevice));
    char host[256] = "";
    gethostname(host, sizeof host - 1);
    return FAIL(BAD_INPUT, BROKEN_DRIVER " on %s: %s (CUDA error %d)", host,
                cudaGetErrorString(error), (int)error);
}

Status gpu_take(void)
{
    int count = 0;
    TRY(gpu_count(&count));
    return CUDA(cudaSetDevice(gpu_for_rank(getenv, count)));
}

void gpu_select(int index)
{
    cudaSetDevice(index);
}

#else

Status gpu_count(int *count)
{
    *count = 0;
    return FAIL(BAD_INPUT, "no GPU here: this Whorl was built without CUDA");
}

Status gpu_take(void)
{
    int count = 0;
    return gpu_count(&count);
}

void gpu_select(int index)
{
    (void)index;
}

#endif
