#include "tools/bench/profile.h"

#include "platform/base/ranks.h"

/* It reads and writes both registers. In a sliver of a step, it may be repeated. */
static Status take_middle_stage(void *context)
{
    Flow *flow = context;
    TRY(pipeline_products(flow->pipeline, flow->state, NULL));
    return flow->basis->update(flow, 1);
}

static Status exchange_alone(void *flow)
{
    return pipeline_exchange_only(((Flow *)flow)->pipeline);
}

Status time_warm(Flow *flow, Status (*run)(void *), void *context, int units, Timing *timing)
{
    const Work work = {flow->comm, flow->device, NULL, run, context, units, .is_warm = true};
    return time_work(&work, timing);
}

static Status sample_passes(Flow *flow, Stopwatch *stopwatch, int repeats, Timing *passes)
{
    double seconds[WALL_PASS_COUNT][MOST_REPEATS];
    for (int repeat = 0; repeat < repeats; repeat++) {
        TRY(take_middle_stage(flow));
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

static Status time_passes(Flow *flow, int repeats, Timing *passes)
{
    Stopwatch stopwatch = {.device = flow->device};
    pipeline_time_passes(flow->pipeline, &stopwatch);
    flow->stopwatch = &stopwatch;
    const Status status = sample_passes(flow, &stopwatch, repeats, passes);
    pipeline_time_passes(flow->pipeline, NULL);
    flow->stopwatch = NULL;
    stopwatch_close(&stopwatch);
    return status;
}

static Status time_exchange(Flow *flow, Profile *profile)
{
    profile->exchange = pipeline_exchange(flow->pipeline);
    const size_t before = pipeline_bytes_sent(flow->pipeline);
    TRY(time_warm(flow, take_middle_stage, flow, 1, &profile->with_overlap));
    const int64_t sent =
        (int64_t)(pipeline_bytes_sent(flow->pipeline) - before) / profile->with_overlap.repeats;
    MPI_Allreduce(&sent, &profile->bytes_sent, 1, MPI_INT64_T, MPI_SUM, flow->comm);

    pipeline_set_overlap(flow->pipeline, false);
    TRY(time_warm(flow, take_middle_stage, flow, 1, &profile->without_overlap));
    pipeline_set_overlap(flow->pipeline, true);
    return time_warm(flow, exchange_alone, flow, 1, &profile->exchange_alone);
}

Status take_profile(Flow *flow, int repeats, Profile *profile)
{
    flow->now.last_step *= 1e-6;
    profile->path = pipeline_path(flow->pipeline);
    TRY(time_passes(flow, repeats, profile->passes));
    return rank_count(flow->comm) > 1 ? time_exchange(flow, profile) : OK;
}
