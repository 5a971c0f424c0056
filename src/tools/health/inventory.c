#include "tools/health/inventory.h"

#include "platform/base/ranks.h"
#include "run/problem/memory_check.h"
#include "tools/health/settings.h"

#include <stdio.h>
#include <string.h>

#ifdef WHORL_HAS_CUDA
#include <cuda_runtime_api.h>
#include <cufft.h>
#endif

/* What a call cannot tell stays 0. */
static void identify_gpu(Identity *identity)
{
#ifdef WHORL_HAS_CUDA
    cudaDeviceGetAttribute(&identity->memory_khz, cudaDevAttrMemoryClockRate, identity->index);
    cudaDeviceGetAttribute(&identity->bus_bits, cudaDevAttrGlobalMemoryBusWidth, identity->index);
    cudaDriverGetVersion(&identity->cuda_driver);
    cudaRuntimeGetVersion(&identity->cuda_runtime);
    cudaGetLastError(); /* or the next kernel launch would report a failure as its own */
    cufftGetVersion(&identity->cufft);
#endif
    Gauges *gauges = NULL;
    if (gauges_open(identity->uuid, &gauges) != OK ||
        gauges_driver(identity->driver, sizeof identity->driver) != OK) {
        snprintf(identity->driver, sizeof identity->driver, "unknown");
        snprintf(identity->nvml_fault, sizeof identity->nvml_fault, "%s", failure_message());
    }
    gauges_close(gauges);
}

Status identify(const Run *run, Identity *identity)
{
    const Device *device = run->device;
    *identity = (Identity){.index = device->index};
    int length = 0;
    MPI_Get_processor_name(identity->host, &length);
    memcpy(identity->name, device->name, sizeof identity->name);
    memcpy(identity->uuid, device->uuid, sizeof identity->uuid);
    TRY(device_memory(device, &identity->free_bytes, &identity->total_bytes));
    identity->free_bytes =
        (device->kind == GPU ? run->available->gpu : run->available->host).free_bytes;
    if (device->kind == GPU)
        identify_gpu(identity);
    return OK;
}

/* The bus carries two transfers in each cycle. */
double peak_bandwidth(const Identity *identity)
{
    const double peak = 2e-6 * identity->memory_khz * identity->bus_bits / 8;
    return peak > 0 ? peak : NAN;
}

Status largest_flow(const Run *run, Precision precision, int *side)
{
    Case flow;
    TRY(plain_flow_case(&run->settings->flow, &flow));
    flow.flow.precision = precision;
    *side = 0;
    for (int n = 4; n <= MAX_SIDE; n += n % 3 == 0 ? n / 3 : n / 2) {
        flow.flow.grid.n[X] = flow.flow.grid.n[Y] = flow.flow.grid.n[Z] = n;
        if (memory_check(run->available, &flow, rank_count(run->comm)) != OK)
            break;
        *side = n;
    }
    MPI_Allreduce(MPI_IN_PLACE, side, 1, MPI_INT, MPI_MIN, run->comm);
    return OK;
}
