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
    return runners[run->settings->problem].run(run);
}
