#include "platform/machine/memory.h"

#include "platform/base/ranks.h"
#include "platform/machine/cgroup.h"

#include <stdio.h>

static Status measure_free(const Device *device, AvailableMemory *available)
{
    size_t total = 0;
    Device cpu;
    TRY(device_open(CPU, &cpu));
    const Status status = device_memory(&cpu, &available->host.free_bytes, &total);
    device_close(&cpu);
    TRY(status);
    const size_t limit = cgroup_memory_limit("/proc/self/cgroup", "/sys/fs/cgroup");
    available->host.free_bytes = MIN(available->host.free_bytes, limit);
    return device->kind == GPU ? device_memory(device, &available->gpu.free_bytes, &total) : OK;
}

Status memory_measure(MPI_Comm comm, const Device *device, AvailableMemory *available)
{
    *available = (AvailableMemory){.kind = device->kind};
    char host[MPI_MAX_PROCESSOR_NAME] = "";
    int length = 0;
    MPI_Get_processor_name(host, &length);
    snprintf(available->host.name, sizeof available->host.name, "host %s", host);
    snprintf(available->gpu.name, sizeof available->gpu.name, "GPU %d on %s", device->index, host);
    const Sharers sharers = count_sharers(comm, device);
    available->host.ranks = sharers.on_host;
    available->gpu.ranks = sharers.on_gpu;
    return agree(comm, measure_free(device, available));
}
