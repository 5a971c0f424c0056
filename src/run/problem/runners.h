/* The problems that a case can name. */
#pragma once

#include "run/launch/run.h"

/* What each problem provides, as a row of the table in runners.c. */
typedef struct {
    /* The most that the fullest rank takes, output buffers included. It needs no device or MPI. */
    Bytes (*bytes)(const Case *settings, DeviceKind device, int ranks);
    /* Collective. Finds the bad input that `run` would, such as a wrong input file or another
     * case's results in the directory, but changes nothing on disk and takes little memory. A
     * sweep calls it for all its runs before the first starts. All ranks return the same status. */
    Status (*check)(const Run *run);
    /* Collective. Does the work, once `check` has passed and the memory is known to suffice. A
     * failure that only some ranks return ends the whole launch. */
    Status (*run)(const Run *run);
} Runner;

const Runner *runner_for(const Case *settings);

/* The `bytes` of the case's problem. */
Bytes run_bytes(const Case *settings, DeviceKind device, int ranks);
