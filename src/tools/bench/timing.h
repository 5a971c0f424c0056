/* Repeats some work until its time is known. */
#pragma once

#include "platform/base/device.h"

#include <mpi.h>

enum { FEWEST_REPEATS = 3, MOST_REPEATS = 51 };

typedef struct {
    double median, least, most; /* seconds */
    int repeats;
} Timing;

typedef struct {
    MPI_Comm comm;
    const Device *device;
    Status (*prepare)(void *context); /* goes before each run, untimed; may be NULL */
    Status (*run)(void *context);
    void *context;
    int units;    /* a run counts as this many, such as the stages of a step */
    bool is_warm; /* it has run before, so the first run counts too */
} Work;

/* Collective. The time of one unit, on the slowest rank. */
Status time_work(const Work *work, Timing *timing);

/* Sorts the samples. */
Timing timing_of(double *seconds, int count);
