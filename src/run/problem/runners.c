#include "run/problem/runners.h"

#include "run/roundtrip/roundtrip.h"
#include "run/simulation/simulation.h"

static const Runner runners[] = {
    [PROBLEM_FLOW] = {flow_run_bytes, flow_check, run_flow},
    [PROBLEM_EQUATIONS] = {flow_run_bytes, flow_check, run_flow},
    [PROBLEM_ROUNDTRIP] = {roundtrip_bytes, roundtrip_check, run_roundtrip},
};

const Runner *runner_for(const Case *settings)
{
    return &runners[settings->problem];
}

Bytes run_bytes(const Case *settings, DeviceKind device, int ranks)
{
    return runner_for(settings)->bytes(settings, device, ranks);
}
