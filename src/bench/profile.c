#include "bench/profile.h"

#include "base/ranks.h"

static Status exchange_alone(void *flow)
{
    return pipeline_exchange_only(((Flow *)flow)->pipeline);
}

Status time_warm(Flow *flow, Status (*run)(void *), void *context, int units, Timing *timing)
{
    const Work work = {flow->comm, flow->device, NULL, run, context, units, .is_warm = true};
    return time_work(&work, timing);
}

static Status sample_passes(const Staged *staged, Stopwatch *stopwatch, int repeats, Timing *passes)
{
    double seconds[WALL_PASS_COUNT][MOST_REPEATS];
    for (int repeat = 0; repeat < repeats; repeat++) {
        TRY(staged->take_stage(staged->context));
        TRY(stopwatch_read(stopwatch));
        for (int pass = 0; pass < WALL_PASS_COUNT; pass++) {
            seconds[pass][repeat] = stopwatch->seconds[pass];
            stopwatch->seconds[pass] = 0;
        }
    }
    for (int pass = 0; pass < WALL_PASS_COUNT; pass++)
        passes[pass] = timing_of(seconds[pass], repeats);
    return OK;
}

static Status time_passes(const Staged *staged, int repeats, Timing *passes)
{
    Flow *flow = staged->flow;
    Stopwatch stopwatch = {.device = flow->device};
    pipeline_time_passes(flow->pipeline, &stopwatch);
    if (staged->stopwatch)
        *staged->stopwatch = &stopwatch;
    const Status status = sample_passes(staged, &stopwatch, repeats, passes);
    pipeline_time_passes(flow->pipeline, NULL);
    if (staged->stopwatch)
        *staged->stopwatch = NULL;
    stopwatch_close(&stopwatch);
    return status;
}

static Status time_exchange(const Staged *staged, Profile *profile)
{
    Flow *flow = staged->flow;
    profile->exchange = pipeline_exchange(flow->pipeline);
    const size_t before = pipeline_bytes_sent(flow->pipeline);
    TRY(time_warm(flow, staged->take_stage, staged->context, 1, &profile->with_overlap));
    const int64_t sent =
        (int64_t)(pipeline_bytes_sent(flow->pipeline) - before) / profile->with_overlap.repeats;
    MPI_Allreduce(&sent, &profile->bytes_sent, 1, MPI_INT64_T, MPI_SUM, flow->comm);

    pipeline_set_overlap(flow->pipeline, false);
    TRY(time_warm(flow, staged->take_stage, staged->context, 1, &profile->without_overlap));
    pipeline_set_overlap(flow->pipeline, true);
    return time_warm(flow, exchange_alone, flow, 1, &profile->exchange_alone);
}

Status take_profile(const Staged *staged, int repeats, Profile *profile)
{
    profile->path = pipeline_path(staged->flow->pipeline);
    TRY(time_passes(staged, repeats, profile->passes));
    return rank_count(staged->flow->comm) > 1 ? time_exchange(staged, profile) : OK;
}
