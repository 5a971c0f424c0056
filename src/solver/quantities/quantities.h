/* What a case's own quantities add to a row of statistics.h5: profiles, histograms and spectra. */
#pragma once

#include "solver/flow/flow.h"
#include "solver/quantities/settings.h"

/* These follow the basis's own calls, as in statistics.h. */
void quantities_list(const Quantities *quantities, const FlowSettings *settings, Sample *sample);
Status quantities_measure(Flow *flow, const Quantities *quantities, const Sample *sample);
Bytes quantities_bytes(const Quantities *quantities, const FlowSettings *settings,
                       DeviceKind device, int ranks);
