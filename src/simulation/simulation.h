/* problem: flow, from its case to its output directory. These three make up its Runner. */
#pragma once

#include "run/run.h"

Bytes flow_run_bytes(const Case *settings, DeviceKind device, int ranks);
Status flow_check(const Run *run);
Status run_flow(const Run *run);

/* These two are for a sweep to ask before its first run. They are collective, and change nothing on
 * disk. The first refuses another case's results, as flow_check does. */
Status flow_has_finished(const Run *run, bool *finished);
/* Finds the bad input that flow_check leaves to the run: a checkpoint that cannot be used, or a
 * band with no energy to amplify. It may take the run's memory. */
Status flow_check_beginning(const Run *run);
