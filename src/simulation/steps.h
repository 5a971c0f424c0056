/* The time loop, and what interrupts it: progress lines, timed checkpoints and stops. */
#pragma once

#include "output/writer.h"

/* Of this launch. The first step also warms up the plans and the links, so it is timed apart. */
typedef struct {
    int64_t count;
    double first_seconds, other_seconds;
} Steps;

/* Collective. Steps to time.end, or else to a checkpoint and STOPPED, with the reason as its
 * message. */
Status advance_flow(Outputs *outputs, Steps *steps);
