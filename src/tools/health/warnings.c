#include "tools/health/inventory.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static const double FAR_SLOWER = 1.5;
/* Each rank's own context takes up to this much of a GPU. */
static const double CONTEXT_GIB = 1.5;

void warn_of(Warnings *warnings, const char *format, ...)
{
    if (warnings->count >= MOST_WARNINGS - 1) {
        warnings->count = MOST_WARNINGS;
        snprintf(warnings->lines[MOST_WARNINGS - 1], WARNING_SIZE, "and %d more, not shown",
                 ++warnings->left_out);
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(warnings->lines[warnings->count++], WARNING_SIZE, format, arguments);
    va_end(arguments);
}

int ranks_on_gpu(const Identity *all, int ranks, int rank)
{
    int count = 0;
    for (int other = 0; other < ranks; other++)
        count += other == rank || (*all[rank].uuid && !strcmp(all[other].uuid, all[rank].uuid));
    return count;
}

static void warn_of_gpu(const Identity *all, int ranks, int rank, Warnings *warnings)
{
    const Identity *own = &all[rank];
    const double total = (double)own->total_bytes / GIB;
    const double first_total = (double)all[0].total_bytes / GIB;
    if (strcmp(own->name, all[0].name) != 0 || fabs(total - first_total) > 0.01 * first_total)
        warn_of(warnings,
                "unequal GPUs: rank %d on %s has %s with %.1f GiB, but rank 0 has %s with %.1f GiB",
                rank, own->host, own->name, total, all[0].name, first_total);
    if (strcmp(own->driver, all[0].driver) != 0)
        warn_of(warnings, "unequal drivers: rank %d on %s has %s, but rank 0 has %s", rank,
                own->host, own->driver, all[0].driver);
    const double used = total - (double)own->free_bytes / GIB;
    if (used > CONTEXT_GIB * ranks_on_gpu(all, ranks, rank))
        warn_of(warnings, "busy GPU: %.1f GiB of that of rank %d on %s are already in use", used,
                rank, own->host);
}

void warn_of_placement(const Identity *all, int ranks, Warnings *warnings)
{
    for (int rank = 0; rank < ranks && *all[rank].uuid; rank++) {
        int first = 0;
        while (strcmp(all[first].uuid, all[rank].uuid) != 0)
            first++;
        if (first == rank)
            warn_of_gpu(all, ranks, rank, warnings);
        else
            warn_of(warnings, "shared GPU: ranks %d and %d both have %s on %s", first, rank,
                    all[rank].uuid, all[rank].host);
    }
}

void warn_of_speed(const Identity *all, int ranks, int rank, double times, const char *check,
                   Warnings *warnings)
{
    if (times > FAR_SLOWER && ranks_on_gpu(all, ranks, rank) == 1)
        warn_of(warnings, "slow rank: rank %d on %s takes %.1f times the median time of %s", rank,
                all[rank].host, times, check);
}
