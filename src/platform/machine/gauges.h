/* What NVIDIA's management library, NVML, reads off a GPU. It comes with the driver, so building
 * Whorl needs neither it nor its header. */
#pragma once

#include "platform/base/status.h"

enum { UTILISATION, MEMORY_USED, POWER, TEMPERATURE, GAUGE_COUNT };

/* With their units, as in "power_watts". */
extern const char *const gauge_names[GAUGE_COUNT];

typedef struct Gauges Gauges;

/* NVML numbers GPUs in its own order and ignores CUDA_VISIBLE_DEVICES, so this takes a UUID. */
Status gauges_open(const char *uuid, Gauges **gauges);
void gauges_close(Gauges *gauges); /* takes NULL */

/* From any thread. A gauge that this GPU lacks reads NaN. */
void gauges_read(Gauges *gauges, double values[GAUGE_COUNT]);

/* While some gauges are open: the driver's release, such as "580.65.06". */
Status gauges_driver(char *text, size_t size);
