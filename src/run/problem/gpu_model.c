#include "run/problem/gpu_model.h"

#include <stdlib.h>

/* The most shared memory for a block, in KiB, from each compute capability on: from the table of
 * technical specifications in the CUDA C++ Programming Guide. */
static const int SHARED_KIB[][2] = {{30, 48},  {70, 96}, {75, 64},  {80, 163}, {86, 99},
                                    {87, 163}, {88, 99}, {90, 227}, {120, 99}};

static Status find_here(GpuModel *gpu)
{
    Device device;
    const Status status = device_open(GPU, &device);
    *gpu = device.model;
    device_close(&device);
    return status;
}

Status find_gpu_model(const char *capability, GpuModel *gpu)
{
    if (!capability)
        return find_here(gpu);
    char *end = NULL;
    const double number = strtod(capability, &end);
    const double architecture = number < SHARED_KIB[0][0] ? 10 * number : number;
    if (*end || !(architecture >= SHARED_KIB[0][0] && architecture < 1000) ||
        fabs(architecture - round(architecture)) > 1e-9)
        return FAIL(BAD_INPUT,
                    "--gpu must be a compute capability, such as 8.0 or 90, not \"%.40s\"",
                    capability);
    gpu->architecture = (int)lround(architecture);
    for (int i = 0; i < COUNT_OF(SHARED_KIB) && SHARED_KIB[i][0] <= gpu->architecture; i++)
        gpu->shared_bytes = (size_t)1024 * SHARED_KIB[i][1];
    return OK;
}

Status settle_path(Case *settings, GpuModel gpu)
{
    if (!is_simulation(settings) || settings->flow.path == PATH_LIBRARY)
        return OK;
    PipelineSettings pipeline;
    TRY(flow_pipeline_settings(&settings->flow, &pipeline));
    const Status status = pipeline_can_fuse(&pipeline, gpu);
    if (status != OK)
        settings->flow.path = PATH_LIBRARY;
    return status;
}
