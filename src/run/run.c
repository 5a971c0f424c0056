#include "run/run.h"

#include "base/ranks.h"
#include "run/flow.h"
#include "run/roundtrip.h"

static const Runner runners[] = {
    [PROBLEM_FLOW] = {flow_run_bytes, flow_check, run_flow},
    [PROBLEM_ROUNDTRIP] = {roundtrip_bytes, roundtrip_check, run_roundtrip},
};

Bytes run_bytes(const Case *settings, DeviceKind device, int ranks)
{
    return runners[settings->problem].bytes(settings, device, ranks);
}

Status run_check_input(const Run *run)
{
    return runners[run->settings->problem].check(run);
}

Status run_check(const Run *run)
{
    TRY(agree(run->comm, room_check(run->room, run->settings, rank_count(run->comm))));
    return run_check_input(run);
}

Status run_case(const Run *run)
{
    TRY(run_check(run));
    if (*run->settings->unused)
        run_say(run, "note: this case makes no use of %s", run->settings->unused);
    run->device->peak = run->device->allocated;
    GpuLog gpu_log = {0};
    Run logged = *run;
    logged.gpu_log = &gpu_log;
    const Status status = runners[run->settings->problem].run(&logged);
    gpu_log_stop(&gpu_log);
    return status;
}

Status run_begin_record(const Run *run, const Directory *directory, const char *case_text)
{
    TRY(directory_save_case(directory, case_text));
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
