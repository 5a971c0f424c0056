/* Which of a flow's outputs is due when. */
#include "base/clock.h"
#include "run/flow_run.h"
#include "run/schedule.h"

/* Written in this order, and before the checkpoint that counts them. */
static const Writer *const WRITERS[] = {&series_writer, &snapshot_writer, &statistics_writer,
                                        &slices_writer};

enum { WRITER_COUNT = COUNT_OF(WRITERS), CHECKPOINT = WRITER_COUNT };
_Static_assert((int)WRITER_COUNT <= (int)MAX_WRITERS, "raise MAX_WRITERS");

static double interval(const FlowRun *run, int output)
{
    if (output == CHECKPOINT)
        return run->settings->output.checkpoint_every;
    return *(const double *)((const char *)run->settings + WRITERS[output]->every);
}

/* Under hyperviscosity, η says nothing of the smallest scales. */
static void warn_of_resolution(FlowRun *run)
{
    const double kmax_eta = run->means.kmax_eta;
    if (run->has_warned || kmax_eta == 0 || kmax_eta >= 1 ||
        run->settings->flow.physics.hyperviscosity.coefficient > 0)
        return;
    run->has_warned = true;
    run_say(
        run->run,
        "warning: kmax·η is %.3f at t = %g. Below 1 the smallest eddies are not resolved: raise "
        "the grid or the viscosity",
        floor(kmax_eta * 1000) / 1000, run->flow->time);
}

Status measure_means(FlowRun *run)
{
    Flow *flow = run->flow;
    if (run->means_step == flow->steps)
        return OK;
    const double began = clock_seconds();
    TRY(flow_means(flow, &run->means));
    run->spent.means += clock_seconds() - began;
    if (!means_are_finite(&run->means))
        return FAIL(FAILED,
                    "the flow is not finite at t = %g, after a step with the CFL number %.3g. "
                    "Lower time.step or time.cfl.",
                    flow->time, flow->last_cfl);
    run->means_step = flow->steps;
    warn_of_resolution(run);
    return OK;
}

void outputs_reset(FlowRun *run)
{
    for (int output = 0; output < WRITER_COUNT; output++)
        run->written[output] = (Written){.last_step = -1};
    run->means_step = -1;
    run->checkpoint_step = -1;
}

static void plan_records(FlowRun *run)
{
    for (int output = 0; output <= CHECKPOINT; output++)
        run->next[output] = next_multiple(interval(run, output), run->flow->time);
}

Status outputs_open(FlowRun *run)
{
    for (int output = 0; output < WRITER_COUNT; output++)
        TRY(WRITERS[output]->roll_back(run, &run->written[output].records));
    plan_records(run);
    return OK;
}

double outputs_landing(const FlowRun *run)
{
    return next_landing(run->next, CHECKPOINT + 1, run->settings->time.end);
}

static bool is_due(const FlowRun *run, int output)
{
    const Flow *flow = run->flow;
    const double every = interval(run, output);
    if (every == NEVER)
        return false;
    if (flow->time >= run->settings->time.end)
        return true;
    if (flow->steps == 0)
        return output != CHECKPOINT;
    return every == EVERY_STEP ||
           (flow->time >= outputs_landing(run) && same_time(run->next[output], flow->time));
}

static Status write_record(FlowRun *run, int output)
{
    Written *written = &run->written[output];
    if (written->last_step == run->flow->steps)
        return OK;
    TRY(measure_means(run));
    const double began = clock_seconds();
    TRY(WRITERS[output]->write(run, written->records));
    *written = (Written){written->records + 1, run->flow->steps};
    run->spent.outputs[output] += clock_seconds() - began;
    return OK;
}

Status outputs_write_due(FlowRun *run)
{
    for (int output = 0; output < WRITER_COUNT; output++)
        if (is_due(run, output))
            TRY(write_record(run, output));
    if (is_due(run, CHECKPOINT))
        TRY(save_checkpoint(run));
    if (run->flow->time >= outputs_landing(run))
        plan_records(run);
    return OK;
}

Status outputs_sync(FlowRun *run)
{
    for (int output = 0; output < WRITER_COUNT; output++)
        if (WRITERS[output]->sync)
            TRY(WRITERS[output]->sync(run));
    return OK;
}

void outputs_carry(FlowRun *run, Cargo *cargo)
{
    const Array pair = {INTEGER_VALUES, DOUBLE, 1, {2}};
    for (int output = 0; output < WRITER_COUNT; output++)
        carry_array(cargo, file_path("written/%s", WRITERS[output]->name).text, pair,
                    &run->written[output]);
}

void outputs_report(const FlowRun *run)
{
    for (int output = 0; output < WRITER_COUNT; output++)
        report_timer(run->report, WRITERS[output]->name, run->spent.outputs[output]);
}
