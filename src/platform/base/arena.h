/* One allocation that a device's pools share, for as long as many runs follow each other.
 *
 * MPI libraries keep a peer's GPU buffers mapped, so CUDA cannot reuse those that have been freed.
 * Memory that stays allocated, and is handed out again here, does not pile up. */
#pragma once

#include "platform/base/device.h"

/* From now on the device's pools take from an arena that holds buffers of `bytes` in all. What
 * does not fit there is allocated as usual. */
Status arena_open(Device *device, size_t bytes);
/* Release the pools first. It takes a device with no arena. */
void arena_close(Device *device);

/* For pools. NULL if the device has no arena, or no gap of this size in it. */
void *arena_take(Device *device, size_t bytes);
/* False if the memory is not the arena's. */
bool arena_give_back(Device *device, const void *memory);
