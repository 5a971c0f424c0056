#include "platform/base/pool.h"

#include "platform/base/arena.h"
#include "platform/base/device_ops.h"

#include <stdlib.h>
#include <string.h>

struct Block {
    Block *next;
    void *memory;
    void (*release)(void *memory);
    size_t device_bytes;
};

static void *take(Pool *pool, size_t bytes, bool on_host)
{
    Device *device = pool->device;
    if (!device || pool->status != OK)
        return NULL;

    const DeviceOps *ops = device->ops;
    Block *block = malloc(sizeof *block);
    /* An empty slab still gets an address, so that offsets from it are defined. */
    void *memory = block && !on_host ? arena_take(device, MAX(bytes, 1)) : NULL;
    if (block && !memory)
        memory = (on_host ? ops->allocate_host : ops->allocate)(MAX(bytes, 1));
    if (!memory) {
        free(block);
        pool->status = FAIL(BAD_INPUT, "out of memory: cannot allocate %.2f GiB more on the %s",
                            (double)bytes / GIB, on_host || device->kind == CPU ? "host" : "GPU");
        return NULL;
    }
    *block = (Block){.next = pool->blocks,
                     .memory = memory,
                     .release = on_host ? ops->release_host : ops->release,
                     .device_bytes = on_host ? 0 : bytes};
    pool->blocks = block;
    device->allocated += block->device_bytes;
    device->peak = MAX(device->peak, device->allocated);
    return memory;
}

void *pool_take(Pool *pool, size_t bytes)
{
    pool->bytes.device += bytes;
    void *memory = take(pool, bytes, false);
    if (memory)
        pool->status = device_zero(pool->device, memory, bytes);
    /* MPI or another queue may be the next to write here. */
    if (memory && pool->status == OK)
        pool->status = device_wait(pool->device);
    return memory;
}

void *pool_take_host(Pool *pool, size_t bytes)
{
    pool->bytes.host += bytes;
    void *memory = take(pool, bytes, true);
    return memory ? memset(memory, 0, bytes) : NULL;
}

void pool_release(Pool *pool)
{
    if (pool->blocks)
        device_flush(pool->device);
    while (pool->blocks) {
        Block *block = pool->blocks;
        pool->blocks = block->next;
        pool->device->allocated -= block->device_bytes;
        if (!arena_give_back(pool->device, block->memory))
            block->release(block->memory);
        free(block);
    }
    *pool = (Pool){.device = pool->device};
}
