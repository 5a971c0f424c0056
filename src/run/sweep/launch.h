/* A sweep: groups of ranks take a sweep's runs in turn, or like ones in batches. */
#pragma once

#include "run/case/sweep.h"
#include "run/launch/run.h"

enum { ALL_RUNS = -1 };

typedef struct {
    int group_size; /* 0 for one group of all the ranks */
    int index;      /* the only run to do, or ALL_RUNS */
    int batch;      /* the most runs that step together; 0 for the default */
} SweepOptions;

/* Collective over `launch`, whose case is not used. It is STOPPED if a run stopped early, or else
 * FAILED if any run failed. */
Status sweep_launch(const Run *launch, const Sweep *sweep, SweepOptions options);

/* Collective. Removes Whorl's own files from beside the runs' folders. */
Status sweep_clear_top(MPI_Comm comm, const Sweep *sweep);
