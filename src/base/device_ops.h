/* The table that each kind of device fills in. Only this folder calls it. */
#pragma once

#include "base/device.h"

struct DeviceOps {
    Status (*open)(Device *device);
    void (*close)(Device *device);
    Status (*memory)(size_t *free_bytes, size_t *total_bytes);
    /* These two return NULL when the memory runs out. */
    void *(*allocate)(size_t bytes);
    void *(*allocate_host)(size_t bytes);
    void (*release)(void *memory);
    void (*release_host)(void *memory);
    Status (*copy_rows)(const Device *device, void *to, size_t to_stride, const void *from,
                        size_t from_stride, size_t row_bytes, size_t rows);
    Status (*zero)(const Device *device, void *memory, size_t bytes);
    Status (*wait)(const Device *device);
    Status (*mark_create)(Mark **mark);
    void (*mark_destroy)(Mark *mark);
    Status (*mark_set)(const Device *device, Mark *mark);
    Status (*mark_wait)(Mark *mark);
    Status (*mark_seconds)(Mark *from, Mark *to, double *seconds);
};

extern const DeviceOps cpu_ops;
extern const DeviceOps gpu_ops;
