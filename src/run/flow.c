#include "run/flow.h"

#include "base/clock.h"
#include "base/meeting.h"
#include "base/ranks.h"
#include "run/flow_run.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

Bytes flow_run_bytes(const Case *settings, DeviceKind device, int ranks)
{
    Bytes bytes = flow_bytes(&settings->flow, device, ranks);
    const Bytes statistics = statistics_output_bytes(settings, ranks);
    bytes.device += statistics.device;
    bytes.host += piece_bytes + statistics.host + slices_output_bytes(settings).host;
    return bytes;
}

static Status find_earlier(const Run *run, Earlier *earlier)
{
    Directory directory;
    TRY(directory_check(run->comm, run->settings->output.directory, FLOW_RESULTS, run->fresh,
                        start_path(run->settings), &directory));
    return resume_survey(run, &directory, earlier);
}

/* A run that has a checkpoint no longer needs the file that it started from. */
Status flow_check(const Run *run)
{
    TRY(agree(run->comm, flow_check_settings(&run->settings->flow, run->device)));
    Earlier earlier;
    TRY(find_earlier(run, &earlier));
    return earlier.finished || earlier.has_checkpoint ? OK : start_check(run);
}

Status flow_try_start(const Run *run)
{
    const FlowSettings *settings = &run->settings->flow;
    if (settings->forcing.kind != CONSTANT_POWER && settings->forcing.kind != CONSTANT_ENERGY)
        return OK;
    Earlier earlier;
    TRY(find_earlier(run, &earlier));
    if (earlier.has_checkpoint)
        return OK;
    Run quiet = *run;
    quiet.quiet = true;
    FlowRun trial = {.run = &quiet, .settings = run->settings};
    Status status = report_create(run->comm, run->device, &trial.report);
    if (status == OK)
        status = flow_create(run->comm, run->device, settings, &trial.flow);
    if (status == OK)
        status = start_flow(&trial);
    flow_destroy(trial.flow);
    report_destroy(trial.report);
    return status;
}

static void describe_choices(const FlowRun *run)
{
    const FlowSettings *settings = &run->settings->flow;
    const char *exchange = case_word("exchange", pipeline_exchange(run->flow->pipeline));
    const char *pipeline = case_word("pipeline", pipeline_path(run->flow->pipeline));
    const int *n = settings->grid.n;
    run_say(run->run, "flow: %d x %d x %d in %s precision, exchange: %s, pipeline: %s", n[X], n[Y],
            n[Z], case_word("precision", settings->precision), exchange, pipeline);
    if (report_warning(run->report))
        run_say(run->run, "%s", report_warning(run->report));
    report_text(run->report, "exchange", exchange);
    report_text(run->report, "pipeline", pipeline);
}

/* All that can fail for lack of memory comes before anything is removed or written. */
static Status prepare(FlowRun *run, const Earlier *earlier)
{
    MPI_Comm comm = run->run->comm;
    TRY(agree(comm, case_to_yaml(run->settings, &run->case_text)));
    TRY(report_create(comm, run->run->device, &run->report));
    TRY(flow_create(comm, run->run->device, &run->settings->flow, &run->flow));
    describe_choices(run);
    outputs_reset(run);
    TRY(earlier->has_checkpoint ? resume_flow(run) : start_flow(run));
    return directory_claim(&run->directory, FLOW_RESULTS, run->run->fresh,
                           start_path(run->settings));
}

static Status open_files(FlowRun *run)
{
    MPI_Comm comm = run->run->comm;
    const FilePath report = directory_file(&run->directory, REPORT_FILE);
    TRY(agree(comm, rank_of(comm) == 0 ? remove_file(report.text) : OK));
    TRY(run_begin_record(run->run, &run->directory, run->case_text));
    return outputs_open(run);
}

/* The first step also warms up the plans and the links, so it counts only if it is alone. */
static double seconds_per_step(const FlowRun *run)
{
    double seconds = run->steps_taken > 1 ? run->spent.steps / (double)(run->steps_taken - 1)
                                          : run->spent.first_step;
    MPI_Allreduce(MPI_IN_PLACE, &seconds, 1, MPI_DOUBLE, MPI_MAX, run->run->comm);
    return seconds;
}

static Status save_report(const FlowRun *run, Status outcome, double began)
{
    Report *report = run->report;
    report_integer(report, "steps", run->flow->steps);
    report_number(report, "time", run->flow->time);
    report_integer(report, "steps_this_launch", run->steps_taken);
    report_integer(report, "stages_per_step", scheme_stage_count(run->settings->flow.scheme));
    report_number(report, "seconds_per_step", seconds_per_step(run));
    if (run->means_step == run->flow->steps) {
        report_number(report, "energy", run->means.energy);
        report_number(report, "dissipation", run->means.dissipation);
    }
    report_timer(report, "total", clock_seconds() - began);
    report_timer(report, "start", run->spent.start);
    report_timer(report, "steps", run->spent.first_step + run->spent.steps);
    report_timer(report, "means", run->spent.means);
    outputs_report(run);
    report_timer(report, "checkpoints", run->spent.checkpoints);
    return run_end_record(run->run, &run->directory, report, outcome);
}

/* A failure keeps its own message, even if the report cannot be written either. */
static Status conclude(const FlowRun *run, Status outcome, double began)
{
    char message[MESSAGE_SIZE];
    snprintf(message, sizeof message, "%s", failure_message());
    const Status saved = save_report(run, outcome, began);
    if (outcome != OK)
        return FAIL(outcome, "%s", message);
    TRY(saved);
    run_say(run->run, "finished at t = %g after %" PRId64 " steps; the results are in %s",
            run->flow->time, run->flow->steps, run->directory.path.text);
    return OK;
}

static Status run_in_directory(FlowRun *run)
{
    const double began = clock_seconds();
    TRY(directory_open(run->run->comm, run->settings->output.directory, &run->directory));
    Earlier earlier = {0};
    if (!run->run->fresh)
        TRY(resume_survey(run->run, &run->directory, &earlier));
    if (earlier.finished) {
        run_say(run->run,
                "%s has already finished, at t = %g. Raise time.end to go on, or give --fresh to "
                "start over.",
                run->directory.path.text, earlier.time);
        return OK;
    }
    TRY(prepare(run, &earlier));
    if (run->directory.results == FLOW_RESULTS && !earlier.has_checkpoint)
        run_say(run->run, "the unfinished run in %s has no checkpoint, so it starts again",
                run->directory.path.text);
    TRY(open_files(run));
    run->spent.start = clock_seconds() - began;

    /* The report is collective, so a rank that fails alone, as on a GPU's fault, must skip it. */
    MPI_Comm spare;
    MPI_Comm_dup(run->run->comm, &spare);
    const Status outcome = advance_flow(run);
    if (!all_arrive(spare, outcome))
        return outcome;
    MPI_Comm_free(&spare);
    return conclude(run, outcome, began);
}

Status run_flow(const Run *launch)
{
    FlowRun run = {.run = launch, .settings = launch->settings};
    const Status status = run_in_directory(&run);
    series_close(&run.series);
    statistics_close(&run);
    flow_destroy(run.flow);
    report_destroy(run.report);
    free(run.case_text);
    directory_close(&run.directory);
    return status;
}
