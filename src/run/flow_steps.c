/* The loop of steps, and what interrupts it: progress lines, timed checkpoints and stops. */
#include "base/clock.h"
#include "base/ranks.h"
#include "run/flow_run.h"
#include "run/stop.h"

#include <inttypes.h>
#include <stdio.h>

static const double PROGRESS_SECONDS = 5;

/* Bytes a second that a checkpoint is taken to reach, until one has been timed. */
static const double SLOW_DISK = 200e6;

/* Signals and clocks differ from rank to rank, so all ranks vote at each step's end. */
enum {
    SIGNALLED = 1 << 0,
    OUT_OF_TIME = 1 << 1,
    CHECKPOINT_DUE = 1 << 2,
    PROGRESS_DUE = 1 << 3,
    ROW_LOST = 1 << 4,
};

/* Rank 0's, in clock_seconds(). */
typedef struct {
    double deadline;
    double last_vote, longest_round; /* a round is a step with its outputs */
    double last_checkpoint, last_progress;
    int64_t checkpoint_step;
    double pace_clock, pace_time; /* the clock and the flow's time after the first step */
} Clocks;

static double checkpoint_seconds(const FlowRun *run)
{
    if (run->spent.longest_checkpoint > 0)
        return run->spent.longest_checkpoint;
    return checkpoint_bytes(&run->settings->flow) / SLOW_DISK;
}

static unsigned read_clocks(const FlowRun *run, Clocks *clocks)
{
    const double now = clock_seconds();
    clocks->longest_round = MAX(clocks->longest_round, now - clocks->last_vote);
    clocks->last_vote = now;
    if (clocks->checkpoint_step != run->checkpoint_step) {
        clocks->checkpoint_step = run->checkpoint_step;
        clocks->last_checkpoint = now;
    }

    unsigned votes = 0;
    if (now + 2 * (clocks->longest_round + checkpoint_seconds(run)) >= clocks->deadline)
        votes |= OUT_OF_TIME;
    const double every = run->settings->output.checkpoint_every_wall;
    if (run->settings->output.checkpoint_every != NEVER && every != NEVER &&
        now - clocks->last_checkpoint >= every)
        votes |= CHECKPOINT_DUE;
    /* The second step gives the first estimate of the time that remains. */
    if (run->steps_taken == 2 || now - clocks->last_progress >= PROGRESS_SECONDS)
        votes |= PROGRESS_DUE;
    return votes;
}

static unsigned vote(const FlowRun *run, Clocks *clocks)
{
    unsigned votes = (stop_signalled() ? SIGNALLED : 0) | (run->series.error ? ROW_LOST : 0);
    if (rank_of(run->run->comm) == 0)
        votes |= read_clocks(run, clocks);
    MPI_Allreduce(MPI_IN_PLACE, &votes, 1, MPI_UNSIGNED, MPI_BOR, run->run->comm);
    return votes;
}

static Status say_progress(FlowRun *run, Clocks *clocks)
{
    TRY(measure_means(run));
    const Flow *flow = run->flow;
    const double end = run->settings->time.end;
    clocks->last_progress = clock_seconds();
    char remaining[64] = "";
    if (flow->time > clocks->pace_time) {
        const double pace =
            (clocks->last_progress - clocks->pace_clock) / (flow->time - clocks->pace_time);
        const int64_t seconds = llround(fmin(pace * (end - flow->time), 1e15));
        snprintf(remaining, sizeof remaining, ", %" PRId64 ":%02d:%02d remaining", seconds / 3600,
                 (int)(seconds / 60 % 60), (int)(seconds % 60));
    }
    run_say(run->run, "step %" PRId64 ", t = %.6g of %g: energy %.6g, dissipation %.6g, CFL %.2f%s",
            flow->steps, flow->time, end, run->means.energy, run->means.dissipation, flow->last_cfl,
            remaining);
    return OK;
}

static Status take_step(FlowRun *run)
{
    const double began = clock_seconds();
    const double until = outputs_landing(run);
    TRY(run->settings->output.series_every == NEVER
            ? flow_step(run->flow, until)
            : step_with_budget(run->flow, until, &run->budget));
    TRY(device_wait(run->flow->device));
    *(run->steps_taken++ == 0 ? &run->spent.first_step : &run->spent.steps) +=
        clock_seconds() - began;
    return OK;
}

static const char *reason_to_stop(const FlowRun *run, unsigned votes)
{
    if (votes & SIGNALLED)
        return "on SIGUSR1";
    if (votes & OUT_OF_TIME)
        return "before time.wall_limit";
    return run->steps_taken == run->settings->time.max_steps ? "after time.max_steps" : NULL;
}

static Status end_step(FlowRun *run, Clocks *clocks)
{
    if (run->steps_taken == 1) {
        clocks->pace_clock = clock_seconds();
        clocks->pace_time = run->flow->time;
    }
    const unsigned votes = vote(run, clocks);
    if (votes & ROW_LOST)
        TRY(outputs_sync(run));
    if (votes & PROGRESS_DUE)
        TRY(say_progress(run, clocks));
    const char *reason = reason_to_stop(run, votes);
    if (reason || (votes & CHECKPOINT_DUE))
        TRY(save_checkpoint(run));
    if (!reason)
        return OK;
    return FAIL(STOPPED,
                "stopped %s, at step %" PRId64 " and t = %g. Run the same case again to go on "
                "from %s",
                reason, run->flow->steps, run->flow->time,
                directory_file(&run->directory, CHECKPOINT_FILE).text);
}

Status advance_flow(FlowRun *run)
{
    const double end = run->settings->time.end;
    const double now = clock_seconds();
    Clocks clocks = {.last_vote = now, .last_checkpoint = now, .last_progress = now};
    if (rank_of(run->run->comm) == 0)
        clocks.deadline = stop_deadline(run->settings->time.wall_limit);

    TRY(outputs_write_due(run));
    while (run->flow->time < end) {
        TRY(take_step(run));
        TRY(outputs_write_due(run));
        if (run->flow->time < end)
            TRY(end_step(run, &clocks));
    }
    TRY(say_progress(run, &clocks));
    return outputs_sync(run);
}
