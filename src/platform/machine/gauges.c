#include "platform/machine/gauges.h"

#include "platform/base/symbols.h"

#include <math.h>

const char *const gauge_names[GAUGE_COUNT] = {"utilisation_percent", "memory_gib", "power_watts",
                                              "temperature_celsius"};

/* NVML's binary interface. Its functions return 0 on success. */
typedef struct {
    unsigned kernels, memory; /* percent of the time */
} Utilisation;

typedef struct {
    unsigned long long total, free, used;
} NvmlMemory;

enum { DIE_SENSOR = 0 };

static struct {
    int (*start)(void);
    int (*stop)(void);
    const char *(*describe)(int error);
    int (*driver)(char *text, unsigned size);
    int (*find)(const char *uuid, Gauges **gpu);
    int (*utilisation)(Gauges *gpu, Utilisation *utilisation);
    int (*memory)(Gauges *gpu, NvmlMemory *memory);
    int (*power)(Gauges *gpu, unsigned *milliwatts);
    int (*temperature)(Gauges *gpu, int sensor, unsigned *celsius);
} nvml;

static const Symbol SYMBOLS[] = {
    {"nvmlInit_v2", &nvml.start},
    {"nvmlShutdown", &nvml.stop},
    {"nvmlErrorString", &nvml.describe},
    {"nvmlSystemGetDriverVersion", &nvml.driver},
    {"nvmlDeviceGetHandleByUUID", &nvml.find},
    {"nvmlDeviceGetUtilizationRates", &nvml.utilisation},
    {"nvmlDeviceGetMemoryInfo", &nvml.memory},
    {"nvmlDeviceGetPowerUsage", &nvml.power},
    {"nvmlDeviceGetTemperature", &nvml.temperature},
};

Status gauges_open(const char *uuid, Gauges **gauges)
{
    *gauges = NULL;
    if (symbols_load("libnvidia-ml.so.1", SYMBOLS, COUNT_OF(SYMBOLS)) != OK)
        return FAIL(FAILED, "NVML is not installed (%s)", failure_message());
    int error = nvml.start();
    if (error)
        return FAIL(FAILED, "NVML does not start (%s)", nvml.describe(error));
    error = nvml.find(uuid, gauges);
    if (!error)
        return OK;
    *gauges = NULL;
    set_failure_message("NVML does not know %s (%s)", uuid, nvml.describe(error));
    nvml.stop();
    return FAILED;
}

void gauges_close(Gauges *gauges)
{
    if (gauges)
        nvml.stop();
}

void gauges_read(Gauges *gauges, double values[GAUGE_COUNT])
{
    Utilisation busy = {0};
    NvmlMemory memory = {0};
    unsigned milliwatts = 0;
    unsigned celsius = 0;
    values[UTILISATION] = nvml.utilisation(gauges, &busy) ? NAN : (double)busy.kernels;
    values[MEMORY_USED] = nvml.memory(gauges, &memory) ? NAN : (double)memory.used / GIB;
    values[POWER] = nvml.power(gauges, &milliwatts) ? NAN : 1e-3 * milliwatts;
    values[TEMPERATURE] = nvml.temperature(gauges, DIE_SENSOR, &celsius) ? NAN : (double)celsius;
}

Status gauges_driver(char *text, size_t size)
{
    const int error = nvml.driver(text, (unsigned)size);
    return error ? FAIL(FAILED, "NVML: %s", nvml.describe(error)) : OK;
}
