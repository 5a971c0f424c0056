#include "run/launch/run.h"

#include "platform/base/ranks.h"
#include "platform/base/timed_barrier.h"

Log run_log(const Run *run)
{
    return (Log){.prints = !run->quiet && rank_of(run->comm) == 0, .label = run->label};
}

Status run_begin_record(const Run *run, const Directory *directory, const char *case_text)
{
    TRY(directory_save_case(directory, case_text, run_log(run)));
    const double every = run->settings->output.gpu_every;
    const FilePath path = directory_file(directory, GPU_FILE);
    if (every != NEVER &&
        gpu_log_start(run->comm, run->device, path.text, every, run->gpu_log) != OK)
        run_say(run, "note: output.gpu_every cannot sample: %s", failure_message());
    return OK;
}

Status run_end_record(const Run *run, const Directory *directory, Report *report, Status outcome)
{
    gpu_log_stop(run->gpu_log);
    if (run->settings->output.gpu_every != NEVER)
        gpu_log_report(run->comm, run->gpu_log, report);
    return report_save(report, outcome, directory_file(directory, REPORT_FILE).text);
}

Status run_guarded(const Run *run, Status (*work)(void *context),
                   Status (*conclude)(void *context, Status outcome), void *context)
{
    MPI_Comm spare;
    MPI_Comm_dup(run->comm, &spare);
    Status outcome = work(context);
    if (!timed_barrier(spare, outcome))
        return outcome;
    outcome = agree(spare, outcome);
    MPI_Comm_free(&spare);
    return conclude(context, outcome);
}
