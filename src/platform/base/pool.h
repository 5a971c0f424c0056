/* Buffers that live and die together.
 *
 * A pool without a device only counts. The code that allocates for a run can therefore also say,
 * on any host, what that run would need. */
#pragma once

#include "platform/base/device.h"

typedef struct Block Block;

typedef struct {
    size_t device; /* on a CPU, this is host memory too */
    size_t host;
} Bytes;

/* Start one as `(Pool){.device = device}`, or as `(Pool){0}` to count. */
typedef struct {
    Device *device;
    Bytes bytes;
    Block *blocks;
    Status status; /* BAD_INPUT once the memory has run out; check it after the last request */
} Pool;

/* Zeroed memory on the device. */
void *pool_take(Pool *pool, size_t bytes);
/* Zeroed memory on the host, pinned if the device is a GPU. */
void *pool_take_host(Pool *pool, size_t bytes);

/* Frees everything, and leaves the pool ready for use. */
void pool_release(Pool *pool);
