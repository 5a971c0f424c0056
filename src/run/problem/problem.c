#include "run/problem/problem.h"

#include "platform/base/ranks.h"
#include "run/case/phrases.h"
#include "run/problem/gpu_model.h"
#include "run/problem/memory_check.h"
#include "run/problem/runners.h"
#include "run/simulation/simulation.h"

Status run_check(const Run *run)
{
    Case settled = *run->settings;
    if (run->device->kind == GPU)
        settle_path(&settled, run->device->model);
    TRY(agree(run->comm, memory_check(run->available, &settled, rank_count(run->comm))));
    return runner_for(run->settings)->check(run);
}

static Status run_settled(const Run *run)
{
    TRY(run_check(run));
    note_names(run_log(run), run->settings);
    run->device->peak = run->device->allocated;
    GpuLog gpu_log = {0};
    Run logged = *run;
    logged.gpu_log = &gpu_log;
    const Status status = runner_for(run->settings)->run(&logged);
    gpu_log_stop(&gpu_log);
    return status;
}

Status run_case(const Run *run)
{
    Case settings = *run->settings;
    Run settled = *run;
    settled.settings = &settings;
    flow_keep_defaults(&settled, &settings);
    return run_settled(&settled);
}
