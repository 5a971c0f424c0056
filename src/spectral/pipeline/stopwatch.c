#include "spectral/pipeline/stopwatch.h"

static Status set(const Device *device, Event **event)
{
    if (!*event)
        TRY(event_create(device, event));
    return event_record(device, *event);
}

Status stopwatch_start(Stopwatch *stopwatch, int task)
{
    if (!stopwatch)
        return OK;
    if (stopwatch->lap_count == STOPWATCH_LAPS)
        TRY(stopwatch_read(stopwatch));
    stopwatch->laps[stopwatch->lap_count].task = task;
    return set(stopwatch->device, &stopwatch->laps[stopwatch->lap_count].start);
}

Status stopwatch_stop(Stopwatch *stopwatch)
{
    return stopwatch ? set(stopwatch->device, &stopwatch->laps[stopwatch->lap_count++].end) : OK;
}

Status stopwatch_read(Stopwatch *stopwatch)
{
    TRY(device_wait(stopwatch->device));
    for (int lap = 0; lap < stopwatch->lap_count; lap++) {
        double seconds = 0;
        TRY(event_seconds(stopwatch->device, stopwatch->laps[lap].start, stopwatch->laps[lap].end,
                          &seconds));
        stopwatch->seconds[stopwatch->laps[lap].task] += seconds;
    }
    stopwatch->lap_count = 0;
    return OK;
}

void stopwatch_close(Stopwatch *stopwatch)
{
    for (int lap = 0; lap < STOPWATCH_LAPS; lap++) {
        event_destroy(stopwatch->device, stopwatch->laps[lap].start);
        event_destroy(stopwatch->device, stopwatch->laps[lap].end);
    }
}
