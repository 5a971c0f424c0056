/* A stage pass by pass, and with and without its exchange hidden. Both calls are collective. */
#pragma once

#include "bench/parts.h"

typedef struct {
    Flow *flow;
    Status (*take_stage)(void *context); /* one that may be repeated */
    void *context;
    Stopwatch **stopwatch; /* where passes outside the pipeline look for it, or NULL */
} Staged;

Status time_warm(Flow *flow, Status (*run)(void *), void *context, int units, Timing *timing);
Status take_profile(const Staged *staged, int repeats, Profile *profile);
