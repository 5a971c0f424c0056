/* Programs become binaries: from the cache, or else compiled side by side on this process's cores
 * and added to it. Nothing here needs a GPU or MPI. */
#pragma once

#include "platform/jit/compiler.h"

/* A cache that cannot be written is no failure. Free each binary whatever the status. */
Status binaries_get(const Program *programs, int count, int architecture, Binary *binaries);

/* Only fills the cache, and fails if it cannot. Programs may repeat. */
typedef struct {
    int compiled, found;
} CacheTally;
Status binaries_cache(const Program *programs, int count, int architecture, CacheTally *tally);
