#include "run/sweep/reserve.h"

#include "platform/base/arena.h"
#include "platform/base/ranks.h"
#include "run/problem/memory_check.h"
#include "run/problem/runners.h"

/* A run that is wrong or too large is refused later, by its name. */
static size_t bytes_of_run(const Run *launch, const Sweep *sweep, int number, int ranks)
{
    Case settings;
    if (sweep_case(sweep, number, &settings) != OK ||
        memory_check(launch->available, &settings, ranks) != OK)
        return 0;
    return run_bytes(&settings, launch->device->kind, ranks).device;
}

Status sweep_reserve(const Run *launch, const Sweep *sweep, int first, int count, int run_ranks)
{
    if (run_ranks == 1)
        return OK;
    size_t most = 0;
    for (int number = first; number < first + count; number++) {
        const size_t bytes = bytes_of_run(launch, sweep, number, run_ranks);
        most = MAX(most, bytes);
    }
    return agree(launch->comm, arena_open(launch->device, most));
}
