#include "platform/base/arena.h"

#include "platform/base/device_ops.h"

#include <stdlib.h>
#include <string.h>

enum { ALIGNMENT = 512, MOST_ALLOTMENTS = 1024 };

typedef struct {
    size_t begin, end;
} Allotment;

struct Arena {
    char *memory;
    size_t bytes;
    Allotment taken[MOST_ALLOTMENTS]; /* in order of address */
    int count;
};

Status arena_open(Device *device, size_t bytes)
{
    bytes += (size_t)MOST_ALLOTMENTS * ALIGNMENT;
    Arena *arena = calloc(1, sizeof *arena);
    char *memory = arena ? device->ops->allocate(bytes) : NULL;
    if (!memory) {
        free(arena);
        return FAIL(BAD_INPUT, "out of memory: cannot allocate %.2f GiB on the %s",
                    (double)bytes / GIB, device->kind == CPU ? "host" : "GPU");
    }
    arena->memory = memory;
    arena->bytes = bytes;
    device->arena = arena;
    return OK;
}

void arena_close(Device *device)
{
    if (device->arena)
        device->ops->release(device->arena->memory);
    free(device->arena);
    device->arena = NULL;
}

/* The first gap that is large enough. */
void *arena_take(Device *device, size_t bytes)
{
    Arena *arena = device->arena;
    if (!arena || arena->count == MOST_ALLOTMENTS)
        return NULL;
    bytes = round_up((int64_t)bytes, ALIGNMENT);
    Allotment *taken = arena->taken;
    for (int i = 0; i <= arena->count; i++) {
        const size_t begin = i > 0 ? taken[i - 1].end : 0;
        if (begin + bytes > (i < arena->count ? taken[i].begin : arena->bytes))
            continue;
        memmove(taken + i + 1, taken + i, (arena->count++ - i) * sizeof *taken);
        taken[i] = (Allotment){begin, begin + bytes};
        return arena->memory + begin;
    }
    return NULL;
}

bool arena_give_back(Device *device, const void *memory)
{
    Arena *arena = device->arena;
    for (int i = 0; arena && i < arena->count; i++) {
        if (arena->memory + arena->taken[i].begin != memory)
            continue;
        device_wait(device); /* as cudaFree would */
        memmove(arena->taken + i, arena->taken + i + 1, (--arena->count - i) * sizeof(Allotment));
        return true;
    }
    return false;
}
