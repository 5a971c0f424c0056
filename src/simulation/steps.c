#include "simulation/steps.h"

#include "base/clock.h"
#include "base/ranks.h"
#include "machine/stop.h"
#include "output/checkpoints.h"
#include "output/outputs.h"
#include "output/records.h"
#include "output/schedule.h"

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
    TERMINATED = 1 << 6,
};

static double checkpoint_seconds(const Outputs *outputs)
{
    if (outputs->spent.longest_checkpoint > 0)
        return outputs->spent.longest_checkpoint;
    const FlowSettings *flow = &outputs->settings->flow;
    return checkpoint_bytes(&flow->grid, flow->precision, field_count(&flow->physics)) / SLOW_DISK;
}

static unsigned read_clocks(const Outputs *outputs, Steps *steps)
{
    const double now = clock_seconds();
    steps->longest_round = MAX(steps->longest_round, now - steps->last_vote);
    steps->last_vote = now;
    if (steps->checkpoint_step < outputs->checkpoint_step) {
        steps->checkpoint_step = outputs->checkpoint_step;
        steps->last_checkpoint = now;
    }

    unsigned votes = 0;
    if (now + 2 * (steps->longest_round + checkpoint_seconds(outputs)) >= steps->deadline)
        votes |= OUT_OF_TIME;
    const double every = outputs->settings->output.checkpoint_every_wall;
    if (outputs->settings->output.checkpoint_every != NEVER && every != NEVER &&
        now - steps->last_checkpoint >= every)
        votes |= CHECKPOINT_DUE;
    /* The second step gives the first estimate of the time that remains. */
    if (steps->count == 2 || now - steps->last_progress >= PROGRESS_SECONDS)
        votes |= PROGRESS_DUE;
    return votes;
}

static unsigned vote(const Outputs *outputs, Steps *steps, const Goal *goal)
{
    unsigned votes = outputs->series.error ? ROW_LOST : 0;
    if (goal->interrupts && goal->interrupts(goal->context))
        votes |= INTERRUPTED;
    const int number = stop_signal();
    if (number)
        votes |= number == SIGINT ? INTERRUPTED : (number == SIGTERM ? TERMINATED : SIGNALLED);
    if (rank_of(outputs->comm) == 0)
        votes |= read_clocks(outputs, steps);
    MPI_Allreduce(MPI_IN_PLACE, &votes, 1, MPI_UNSIGNED, MPI_BOR, outputs->comm);
    return votes;
}

static Status say_progress(Outputs *outputs, Steps *steps)
{
    TRY(measure_means(outputs));
    const FlowTime *now = outputs->solver->now;
    NamedMeans means = {0};
    outputs->solver->ops->list_means(outputs->solver, &means);
    const double end = outputs->settings->time.end;
    steps->last_progress = clock_seconds();
    char remaining[64] = "";
    if (now->time > steps->pace_time) {
        const double pace =
            (steps->last_progress - steps->pace_clock) / (now->time - steps->pace_time);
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

static Status take_step(Outputs *outputs, Steps *steps, double until)
{
    const double landing = outputs_landing(outputs);
    const double began = clock_seconds();
    Solver *solver = outputs->solver;
    TRY(solver->ops->step(solver, same_time(landing, until) ? landing : MIN(landing, until)));
    TRY(device_wait(solver->device));
    *(steps->count++ == 0 ? &steps->first_seconds : &steps->other_seconds) +=
        clock_seconds() - began;
    return OK;
}

static const char *reason_to_stop(const Outputs *outputs, const Steps *steps, unsigned votes)
{
    if (votes & INTERRUPTED)
        return "on SIGINT";
    if (votes & TERMINATED)
        return "on SIGTERM";
    if (votes & SIGNALLED)
        return "on SIGUSR1";
    if (votes & OUT_OF_TIME)
        return "before time.wall_limit";
    return steps->count == outputs->settings->time.max_steps ? "after time.max_steps" : NULL;
}

static Status end_step(Outputs *outputs, Steps *steps, const Goal *goal)
{
    if (steps->count == 1) {
        steps->pace_clock = clock_seconds();
        steps->pace_time = outputs->solver->now->time;
    }
    const unsigned votes = vote(outputs, steps, goal);
    if (votes & ROW_LOST)
        TRY(sync_records(outputs));
    if (votes & CHECKPOINT_DUE)
        TRY(save_checkpoint(outputs));
    if (goal->has_caller)
        return votes & INTERRUPTED
                   ? FAIL(STOPPED, "interrupted at t = %g", outputs->solver->now->time)
                   : OK;
    if (votes & PROGRESS_DUE)
        TRY(say_progress(outputs, steps));
    const char *reason = reason_to_stop(outputs, steps, votes);
    if (!reason)
        return OK;
    TRY(save_checkpoint(outputs));
    return FAIL(STOPPED,
                "stopped %s, at step %" PRId64 " and t = %g. Run the same case again to go on "
                "from %s",
                reason, outputs->solver->now->steps, outputs->solver->now->time,
                directory_file(outputs->directory, CHECKPOINT_FILE).text);
}

Steps steps_begin(const Outputs *outputs)
{
    const double now = clock_seconds();
    return (Steps){.pace_time = outputs->solver->now->time,
                   .last_vote = now,
                   .last_checkpoint = now,
                   .last_progress = now};
}

/* A launch lands on time.end itself, however near a step has come. */
static bool has_reached(const Outputs *outputs, const Goal *goal)
{
    const double time = outputs->solver->now->time;
    return time >= goal->until || (goal->until != outputs->end && same_time(time, goal->until));
}

Status advance_flow(Outputs *outputs, Steps *steps, const Goal *goal)
{
    if (!goal->has_caller && rank_of(outputs->comm) == 0)
        steps->deadline = stop_deadline(outputs->settings->time.wall_limit);
    TRY(outputs_write_due(outputs));
    for (bool reached = has_reached(outputs, goal); !reached;) {
        TRY(take_step(outputs, steps, goal->until));
        TRY(outputs_write_due(outputs));
        reached = goal->one_step || has_reached(outputs, goal);
        if (!reached || goal->has_caller)
            TRY(end_step(outputs, steps, goal));
    }
    if (goal->has_caller)
        return OK;
    TRY(say_progress(outputs, steps));
    return sync_records(outputs);
}
