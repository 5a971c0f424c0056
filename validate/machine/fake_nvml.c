/* Stands in for NVML. It knows GPU-0 and GPU-1, and the second has no power gauge. */
#include <string.h>

enum { SUCCESS = 0, NOT_SUPPORTED = 3, NOT_FOUND = 6, DRIVER_NOT_LOADED = 9 };

int fake_nvml_has_driver = 1;
int fake_nvml_sessions;

static unsigned numbers[] = {0, 1};

int nvmlInit_v2(void)
{
    fake_nvml_sessions += fake_nvml_has_driver;
    return fake_nvml_has_driver ? SUCCESS : DRIVER_NOT_LOADED;
}

int nvmlShutdown(void)
{
    fake_nvml_sessions--;
    return SUCCESS;
}

const char *nvmlErrorString(int error)
{
    return error == NOT_FOUND ? "Not Found" : "Driver Not Loaded";
}

int nvmlSystemGetDriverVersion(char *text, unsigned size)
{
    strncpy(text, "1.2.3", size);
    return SUCCESS;
}

int nvmlDeviceGetHandleByUUID(const char *uuid, unsigned **gpu)
{
    if (strcmp(uuid, "GPU-0") != 0 && strcmp(uuid, "GPU-1") != 0)
        return NOT_FOUND;
    *gpu = &numbers[uuid[4] - '0'];
    return SUCCESS;
}

int nvmlDeviceGetUtilizationRates(const unsigned *gpu, unsigned rates[2])
{
    rates[0] = 90 + *gpu;
    rates[1] = 5;
    return SUCCESS;
}

int nvmlDeviceGetMemoryInfo(const unsigned *gpu, unsigned long long total_free_used[3])
{
    (void)gpu;
    total_free_used[0] = 80ULL << 30U;
    total_free_used[1] = 74ULL << 30U;
    total_free_used[2] = 6ULL << 30U;
    return SUCCESS;
}

int nvmlDeviceGetPowerUsage(const unsigned *gpu, unsigned *milliwatts)
{
    *milliwatts = *gpu == 0 ? 350500 : 1;
    return *gpu == 0 ? SUCCESS : NOT_SUPPORTED;
}

int nvmlDeviceGetTemperature(const unsigned *gpu, int sensor, unsigned *celsius)
{
    *celsius = 60 + *gpu;
    return sensor == 0 ? SUCCESS : NOT_SUPPORTED;
}
