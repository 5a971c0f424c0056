#include "api/c/driven.h"

#include "api/c/parameters.h"
#include "io/hdf/hdf.h"
#include "platform/base/gate.h"
#include "platform/base/gpu_choice.h"
#include "platform/base/ranks.h"
#include "platform/base/timed_barrier.h"
#include "run/output/checkpoints.h"
#include "run/output/outputs.h"
#include "run/output/pending.h"
#include "run/output/records.h"
#include "run/output/schedule.h"
#include "run/output/series.h"
#include "run/problem/problem.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Rank 0's stand for all, as in a run's output. After a failure the other ranks may not come. */
Status driven_share_warnings(const WhorlFlow *flow, Status status)
{
    if (status == FAILED)
        return status;
    int size = (int)strlen(kept_warnings()) + 1;
    MPI_Bcast(&size, 1, MPI_INT, 0, flow->run.comm);
    MPI_Bcast(kept_warnings(), size, MPI_CHAR, 0, flow->run.comm);
    return status;
}

void driven_show_progress(WhorlFlow *flow)
{
    flow->time = flow->simulation.flow->now.time;
    flow->steps = flow->simulation.flow->now.steps;
}

Status driven_read(const Request *request, Sweep **sweep)
{
    if (!request->name)
        return FAIL(BAD_INPUT, "the case is NULL");
    if (request->flags > (DRIVEN_WRITE | DRIVEN_FRESH | DRIVEN_PRINT))
        return FAIL(BAD_INPUT, "the flags %#x hold an unknown one", request->flags);
    Overrides overrides = {.words = (char *const *)request->overrides};
    while (overrides.words && overrides.words[overrides.count])
        overrides.count++;
    TRY(sweep_read(request->name, request->yaml, overrides, sweep));
    return sweep_has_problem(*sweep, PROBLEM_ROUNDTRIP)
               ? FAIL(BAD_INPUT, "problem must be flow or equations")
               : OK;
}

static Status read_case(const Request *request, WhorlFlow *flow)
{
    if (!request->sweep)
        TRY(driven_read(request, &flow->own_case));
    if (flow->own_case && sweep_is_given(flow->own_case))
        return FAIL(BAD_INPUT, "%s: this takes a single case, not a sweep; an ensemble does",
                    request->name);
    TypedCase *typed = &flow->typed;
    typed->sweep = request->sweep ? request->sweep : flow->own_case;
    typed->run = request->run;
    typed->settings = &flow->settings;
    return sweep_case(typed->sweep, typed->run, typed->settings);
}

static Status check_alike(MPI_Comm comm, const Case *settings, unsigned flags)
{
    char *text = NULL;
    TRY(agree(comm, case_to_yaml(settings, &text)));
    const bool is_same = is_alike(comm, text) &&
                         is_alike(comm, file_path("%u", flags & ~(unsigned)DRIVEN_PRINT).text);
    free(text);
    return is_same ? OK : FAIL(BAD_INPUT, "the case, or a flag, differs from rank to rank");
}

Status driven_open_device(MPI_Comm comm, DeviceChoice choice, Device *device)
{
    int count = 0;
    const bool has_gpus = choice != DEVICE_CPU && agree(comm, gpu_count(&count)) == OK;
    if (!has_gpus &&
        (choice == DEVICE_GPU || (choice == DEVICE_AUTO && blames_driver(failure_message()))))
        return FAIL(BAD_INPUT, "device is %s, but there is %s", case_word("device", choice),
                    failure_message());
    return agree(comm, device_open(has_gpus ? GPU : CPU, device));
}

Status driven_measure_row(WhorlFlow *flow)
{
    TRY(measure_means(&flow->simulation.outputs));
    if (!flow->row_is_measured)
        TRY(columns_measure(&flow->formulas, flow->simulation.flow,
                            &flow->settings.output.quantities, &flow->columns, flow->row));
    flow->row_is_measured = true;
    return OK;
}

/* After a change. Several ranks measure at once, so that one of them can read the means alone. One
 * can wait until it is asked. */
Status driven_share_means(WhorlFlow *flow)
{
    flow->row_is_measured = false;
    return rank_count(flow->run.comm) > 1 && !*flow->failure ? driven_measure_row(flow) : OK;
}

/* The caller may change its working directory. The case's input paths are absolute already. */
static Status fix_directory(WhorlFlow *flow)
{
    const char *given = flow->settings.output.directory;
    FilePath here = {""};
    if (*given != '/' && !flow->run.writes_nothing && !getcwd(here.text, sizeof here.text))
        return FAIL(BAD_INPUT, "output.directory: no working directory: %s", strerror(errno));
    flow->directory = file_path("%s%s%s", here.text, *here.text ? "/" : "", given);
    flow->run.directory = flow->directory.text;
    return OK;
}

static Status prepare(WhorlFlow *flow, const Request *request)
{
    MPI_Comm comm = flow->run.comm;
    TRY(agree(comm, read_case(request, flow)));
    TRY(check_alike(comm, &flow->settings, request->flags));
    TRY(typed_case_follow(&flow->typed, &flow->run));
    TRY(agree(comm, fix_directory(flow)));
    if (request->device.member)
        flow->device = request->device;
    else
        TRY(driven_open_device(comm, flow->settings.device, &flow->device));
    TRY(memory_measure(comm, &flow->device, &flow->available));
    hdf_silence();
    TRY(run_check(&flow->run));
    TRY(simulation_begin(&flow->run, &flow->simulation));
    TRY(parameters_resume(&flow->typed, &flow->simulation));
    driven_show_progress(flow);
    series_columns(&flow->settings, &flow->columns);
    return driven_share_means(flow);
}

static void release(WhorlFlow *flow)
{
    gpu_log_stop(&flow->gpu_log);
    flow_destroy(flow->twin);
    adjoint_close(&flow->adjoint);
    linearisation_drop(flow->linearisation);
    simulation_release(&flow->simulation);
    sweep_destroy(flow->own_case);
    if (!flow->device.member)
        device_close(&flow->device);
    MPI_Comm_free(&flow->spare);
    MPI_Comm_free(&flow->run.comm);
    free(flow);
}

Status driven_open(MPI_Comm comm, const Request *request, WhorlFlow **created)
{
    WhorlFlow *flow = calloc(1, sizeof *flow);
    Status status = agree(comm, flow ? OK : FAIL(FAILED, "out of host memory"));
    if (!flow || status != OK) {
        free(flow);
        return status;
    }
    flow->run = (Run){.device = &flow->device,
                      .available = &flow->available,
                      .settings = &flow->settings,
                      .fresh = request->flags & DRIVEN_FRESH,
                      .quiet = !(request->flags & DRIVEN_PRINT),
                      .writes_nothing = !(request->flags & DRIVEN_WRITE),
                      .label = request->sweep ? sweep_run_name(request->sweep, request->run) : NULL,
                      .gpu_log = &flow->gpu_log};
    MPI_Comm_dup(comm, &flow->run.comm);
    MPI_Comm_dup(comm, &flow->spare);
    status = driven_share_warnings(flow, prepare(flow, request));
    if (status == OK)
        *created = flow;
    else
        release(flow);
    return status;
}

/* The outcome of a launch that ends here. */
static Status last_outputs(WhorlFlow *flow)
{
    Outputs *outputs = &flow->simulation.outputs;
    if (*flow->failure)
        return FAIL(FAILED, "%s", flow->failure);
    TRY(outputs_write_due(outputs));
    const bool finished = flow->time >= flow->settings.time.end;
    if (!finished || flow->settings.output.checkpoint_every != NEVER)
        TRY(save_checkpoint(outputs));
    TRY(publish_pending(outputs));
    TRY(sync_records(outputs));
    return finished ? OK : FAIL(STOPPED, "closed at t = %g", flow->time);
}

/* A failure that a step has returned is not returned again. */
Status driven_close(WhorlFlow *flow, bool may_be_alone)
{
    if (!flow)
        return OK;
    GATE(&flow->device);
    if (flow->callbacks > 0)
        return FAIL(BAD_INPUT, "the flow cannot be closed from within its advance");
    const Status mine = may_be_alone || *flow->failure ? FAILED : OK;
    Status status = OK;
    if (!flow->run.writes_nothing && !timed_barrier(flow->spare, mine))
        status =
            FAIL(FAILED, "the other ranks did not close the flow, so it has no last checkpoint");
    else if (!flow->run.writes_nothing)
        status =
            driven_share_warnings(flow, simulation_conclude(&flow->simulation, last_outputs(flow)));
    const bool is_news = status != STOPPED && !*flow->failure;
    release(flow);
    return is_news ? status : OK;
}

Status driven_advance(WhorlFlow *flow, const Goal *goal)
{
    Simulation *simulation = &flow->simulation;
    simulation->outputs.writer_failed = false;
    simulation->flow->force.added_follows_steps = goal->one_step;
    Status status = advance_flow(&simulation->loop, goal);
    if (has_pending(&simulation->outputs) && timed_barrier(flow->spare, status))
        rescue_pending(&simulation->outputs);
    flow->row_is_measured = false;
    driven_show_progress(flow);
    *flow->failure = '\0';
    if (status == OK || status == STOPPED) {
        Status measured = goal->one_step ? OK : measure_means(&simulation->outputs);
        measured = measured == OK ? driven_share_means(flow) : measured;
        status = measured == OK ? status : measured;
    }
    snprintf(flow->failure, sizeof flow->failure, "%s", status == FAILED ? failure_message() : "");
    return driven_share_warnings(flow, status);
}

/* Past time.end nothing else need bound the step of a flow at rest. */
Status driven_step(WhorlFlow *flow)
{
    const double time = flow->time;
    const bool is_bounded = time < flow->settings.time.end || flow->settings.flow.step > 0;
    const double until = is_bounded ? HUGE_VAL : 2 * time + 1;
    return driven_advance(flow, &(Goal){.until = until, .one_step = true, .has_caller = true});
}

Status driven_check_until(const WhorlFlow *flow, double until)
{
    MPI_Comm comm = flow->run.comm;
    const double time = flow->time;
    double first = until;
    MPI_Bcast(&first, 1, MPI_DOUBLE, 0, comm);
    Status status = OK;
    if (!isfinite(until))
        status = FAIL(BAD_INPUT, "until is %g, but must be finite", until);
    else if (until < time && !same_time(until, time))
        status = FAIL(BAD_INPUT, "until is %g, but the flow is already at t = %g", until, time);
    else if (until != first)
        status = FAIL(BAD_INPUT, "until on rank %d differs from rank 0's", rank_of(comm));
    return agree(comm, status);
}
