/* problem: roundtrip. A field goes through the distributed transform and back, checked and timed.
 * These three make up its Runner. */
#pragma once

#include "run/launch/run.h"

Bytes roundtrip_bytes(const Case *settings, DeviceKind device, int ranks);
Status roundtrip_check(const Run *run);
Status run_roundtrip(const Run *run);
