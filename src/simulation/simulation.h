/* problem: flow, from its case to its output directory. These three make up its Runner. */
#pragma once

#include "run/run.h"

Bytes flow_run_bytes(const Case *settings, DeviceKind device, int ranks);
Status flow_check(const Run *run);
Status run_flow(const Run *launch);

/* Collective. Finds the bad input that only the start's own values show: a band with no energy to
 * amplify. It takes the run's memory, and changes nothing on disk. */
Status flow_try_start(const Run *run);
