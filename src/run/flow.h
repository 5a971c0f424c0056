/* problem: flow, from its case to its output directory. These three make up its Runner. */
#pragma once

#include "run/run.h"

Bytes flow_run_bytes(const Case *settings, DeviceKind device, int ranks);
Status flow_check(const Run *run);
Status run_flow(const Run *launch);
