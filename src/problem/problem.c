#include "problem/problem.h"

#include "base/ranks.h"
#include "problem/memory_check.h"
#include "problem/runners.h"

Status run_check_input(const Run *run)
{
    return runner_for(run->settings)->check(run);
}

Status run_check(const Run *run)
{
    TRY(agree(run->comm, memory_check(run->available, run->settings, rank_count(run->comm))));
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
    const Status status = runner_for(run->settings)->run(&logged);
    gpu_log_stop(&gpu_log);
    return status;
}
