/* Adds up the device's time on several tasks, without draining its queue after each. */
#pragma once

#include "platform/base/device.h"

enum { STOPWATCH_TASKS = 8, STOPWATCH_LAPS = 256 };

/* Start one as `(Stopwatch){.device = device}`. */
typedef struct {
    const Device *device;
    double seconds[STOPWATCH_TASKS]; /* up to date after stopwatch_read */
    int lap_count;
    struct {
        Event *start, *end;
        int task;
    } laps[STOPWATCH_LAPS];
} Stopwatch;

/* Go before and after the queueing of a task. Both do nothing with a NULL stopwatch. */
Status stopwatch_start(Stopwatch *stopwatch, int task);
Status stopwatch_stop(Stopwatch *stopwatch);

Status stopwatch_read(Stopwatch *stopwatch);
void stopwatch_close(Stopwatch *stopwatch);
