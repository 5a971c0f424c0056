/* The time loop, and what interrupts it: progress lines, timed checkpoints and stops. */
#pragma once

#include "run/output/writer.h"

/* Of this launch. */
typedef struct {
    Flow *flow;
    Outputs *outputs;
    int64_t count;
    double first_seconds, other_seconds; /* the first also warms up the plans and the links */

    /* The clocks are rank 0's, in clock_seconds(). */
    double deadline;
    double last_vote, longest_round; /* a round is a step with its outputs */
    double last_checkpoint, last_progress;
    int64_t checkpoint_step;
    /* From where the time that remains is estimated: after the first, short steps. */
    int64_t paced_count;
    double paced_clock, paced_time;
} TimeLoop;

/* How far to go. */
typedef struct {
    double until; /* within rounding of an output's time, it is that time */
    bool one_step;
    /* For a caller of the library, which takes the place of the signals, the launch's limits and
     * the progress lines. If `interrupts` is not NULL, it is asked after each step. */
    bool has_caller;
    int (*interrupts)(void *context);
    void *context;
} Goal;

TimeLoop time_loop_begin(Flow *flow, Outputs *outputs);

/* Collective. Steps to the goal, or else is STOPPED, with the reason as its message. Without a
 * caller, a stop leaves a checkpoint. Only a failure leaves files pending. */
Status advance_flow(TimeLoop *loop, const Goal *goal);
