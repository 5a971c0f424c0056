#include "simulation/steps.h"

#include "base/clock.h"
#include "base/ranks.h"
#include "machine/stop.h"
#include "output/checkpoints.h"
#include "output/outputs.h"
#include "output/records.h"

#include <inttypes.h>
#include <signal.h>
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
    INTERRUPTED = 1 << 5,
};

/* The times are rank 0's, in clock_seconds(). */
typedef struct {
    const Steps *steps;
    double deadline;
    double last_vote, longest_round; /* a round is a step with its outputs */
    double last_checkpoint, last_progress;
    int64_t checkpoint_step;
    double pace_clock, pace_time; /* the clock and the flow's time after the first step */
} Clocks;

static double checkpoint_seconds(const Outputs *outputs)
{
    if (outputs->spent.longest_checkpoint > 0)
        return outputs->spent.longest_checkpoint;
    const FlowSettings *flow = &outputs->settings->flow;
    return checkpoint_bytes(&flow->grid, flow->precision, field_count(&flow->physics)) / SLOW_DISK;
}

static unsigned read_clocks(const Outputs *outputs, Clocks *clocks)
{
    const double now = clock_seconds();
    clocks->longest_round = MAX(clocks->longest_round, now - clocks->last_vote);
    clocks->last_vote = now;
    if (clocks->checkpoint_step < outputs->checkpoint_step) {
        clocks->checkpoint_step = outputs->checkpoint_step;
        clocks->last_checkpoint = now;
    }

    unsigned votes = 0;
    if (now + 2 * (clocks->longest_round + checkpoint_seconds(outputs)) >= clocks->deadline)
        votes |= OUT_OF_TIME;
    const double every = outputs->settings->output.checkpoint_every_wall;
    if (outputs->settings->output.checkpoint_every != NEVER && every != NEVER &&
        now - clocks->last_checkpoint >= every)
        votes |= CHECKPOINT_DUE;
    /* The second step gives the first estimate of the time that remains. */
    if (clocks->steps->count == 2 || now - clocks->last_progress >= PROGRESS_SECONDS)
        votes |= PROGRESS_DUE;
    return votes;
}

static unsigned vote(const Outputs *outputs, Clocks *clocks)
{
    unsigned votes = outputs->series.error ? ROW_LOST : 0;
    if (stop_signal())
        votes |= stop_signal() == SIGINT ? INTERRUPTED : SIGNALLED;
    if (rank_of(outputs->comm) == 0)
        votes |= read_clocks(outputs, clocks);
    MPI_Allreduce(MPI_IN_PLACE, &votes, 1, MPI_UNSIGNED, MPI_BOR, outputs->comm);
    return votes;
}

static Status say_progress(Outputs *outputs, Clocks *clocks)
{
    TRY(measure_means(outputs));
    const FlowTime *now = outputs->solver->now;
    NamedMeans means = {0};
    outputs->solver->ops->list_means(outputs->solver, &means);
    const double end = outputs->settings->time.end;
    clocks->last_progress = clock_seconds();
    char remaining[64] = "";
    if (now->time > clocks->pace_time) {
        const double pace =
            (clocks->last_progress - clocks->pace_clock) / (now->time - clocks->pace_time);
        const int64_t seconds = llround(fmin(pace * (end - now->time), 1e15));
        snprintf(remaining, sizeof remaining, ", %" PRId64 ":%02d:%02d remaining", seconds / 3600,
                 (int)(seconds / 60 % 60), (int)(seconds % 60));
    }
    log_line(outputs->log,
             "step %" PRId64 ", t = %.6g of %g: energy %.6g, dissipation %.6g, CFL %.2f%s",
             now->steps, now->time, end, named_mean(&means, "energy"), means.total_dissipation,
             now->last_cfl, remaining);
    return OK;
}

static Status take_step(Outputs *outputs, Steps *steps)
{
    const double began = clock_seconds();
    Solver *solver = outputs->solver;
    TRY(solver->ops->step(solver, outputs_landing(outputs)));
    TRY(device_wait(solver->device));
    *(steps->count++ == 0 ? &steps->first_seconds : &steps->other_seconds) +=
        clock_seconds() - began;
    return OK;
}

static const char *reason_to_stop(const Outputs *outputs, const Clocks *clocks, unsigned votes)
{
    if (votes & INTERRUPTED)
        return "on SIGINT";
    if (votes & SIGNALLED)
        return "on SIGUSR1";
    if (votes & OUT_OF_TIME)
        return "before time.wall_limit";
    return clocks->steps->count == outputs->settings->time.max_steps ? "after time.max_steps"
                                                                     : NULL;
}

static Status end_step(Outputs *outputs, Clocks *clocks)
{
    if (clocks->steps->count == 1) {
        clocks->pace_clock = clock_seconds();
        clocks->pace_time = outputs->solver->now->time;
    }
    const unsigned votes = vote(outputs, clocks);
    if (votes & ROW_LOST)
        TRY(sync_records(outputs));
    if (votes & PROGRESS_DUE)
        TRY(say_progress(outputs, clocks));
    const char *reason = reason_to_stop(outputs, clocks, votes);
    if (reason || (votes & CHECKPOINT_DUE))
        TRY(save_checkpoint(outputs));
    if (!reason)
        return OK;
    return FAIL(STOPPED,
                "stopped %s, at step %" PRId64 " and t = %g. Run the same case again to go on "
                "from %s",
                reason, outputs->solver->now->steps, outputs->solver->now->time,
                directory_file(outputs->directory, CHECKPOINT_FILE).text);
}

Status advance_flow(Outputs *outputs, Steps *steps)
{
    const double end = outputs->settings->time.end;
    const double now = clock_seconds();
    Clocks clocks = {.steps = steps,
                     .pace_time = outputs->solver->now->time,
                     .last_vote = now,
                     .last_checkpoint = now,
                     .last_progress = now};
    if (rank_of(outputs->comm) == 0)
        clocks.deadline = stop_deadline(outputs->settings->time.wall_limit);

    TRY(outputs_write_due(outputs));
    while (outputs->solver->now->time < end) {
        TRY(take_step(outputs, steps));
        TRY(outputs_write_due(outputs));
        if (outputs->solver->now->time < end)
            TRY(end_step(outputs, &clocks));
    }
    TRY(say_progress(outputs, &clocks));
    return sync_records(outputs);
}
