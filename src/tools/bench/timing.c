#include "tools/bench/timing.h"

#include "platform/base/median.h"
#include "platform/base/ranks.h"
#include "spectral/pipeline/stopwatch.h"

static const double ENOUGH_SECONDS = 0.25;

Timing timing_of(double *seconds, int count)
{
    const double lower = lower_median(seconds, count);
    return (Timing){.median = (lower + seconds[count / 2]) / 2,
                    .least = seconds[0],
                    .most = seconds[count - 1],
                    .repeats = count};
}

/* One rank queues the run behind its preparation, so that a short run is not timed with the delay
 * of launching it. Several have to start together. */
static Status time_once(const Work *work, Stopwatch *stopwatch, double *seconds)
{
    if (work->prepare)
        TRY(work->prepare(work->context));
    if (rank_count(work->comm) > 1) {
        TRY(device_wait(work->device));
        MPI_Barrier(work->comm);
    }
    stopwatch->seconds[0] = 0;
    TRY(stopwatch_start(stopwatch, 0));
    TRY(work->run(work->context));
    TRY(stopwatch_stop(stopwatch));
    TRY(stopwatch_read(stopwatch));
    MPI_Allreduce(stopwatch->seconds, seconds, 1, MPI_DOUBLE, MPI_MAX, work->comm);
    return OK;
}

static Status repeat(const Work *work, Stopwatch *stopwatch, Timing *timing)
{
    double seconds[MOST_REPEATS];
    if (!work->is_warm)
        TRY(time_once(work, stopwatch, seconds));
    int count = 0;
    double spent = 0;
    while (count < FEWEST_REPEATS || (count < MOST_REPEATS && spent < ENOUGH_SECONDS)) {
        TRY(time_once(work, stopwatch, &seconds[count]));
        spent += seconds[count];
        seconds[count++] /= work->units;
    }
    *timing = timing_of(seconds, count);
    return OK;
}

Status time_work(const Work *work, Timing *timing)
{
    Stopwatch stopwatch = {.device = work->device};
    const Status status = repeat(work, &stopwatch, timing);
    stopwatch_close(&stopwatch);
    return status;
}
