/* Which of a sweep's runs step together, in the same kernels (see platform/base/batch.h). Nothing
 * here is collective. */
#pragma once

#include "run/case/sweep.h"

/* What a group of ranks has. */
typedef struct {
    DeviceKind device;
    GpuModel gpu;
    int ranks;
    int limit;  /* from --batch, or 0 */
    Bytes free; /* for one rank */
} BatchSite;

/* Like runs, of which `members` go on at a time: when one ends, the next takes its place. */
typedef struct {
    int first, count; /* within the list of runs */
    int members;
    Bytes bytes;        /* that those take together, at most */
    const char *reason; /* why there is only one member, or NULL */
} LikeRuns;

/* Sorts a list of the sweep's runs so that like ones follow the first of them, and describes each
 * such stretch. `batches` has room for one to a run. Runs that go in turn keep their order. */
Status list_batches(const Sweep *sweep, const BatchSite *site, int *runs, int count,
                    LikeRuns *batches, int *batch_count);
