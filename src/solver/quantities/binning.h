/* Profiles and histograms. Both sort the grid's points into bins, by position or by value. */
#pragma once

#include "solver/flow/field_groups.h"
#include "solver/quantities/settings.h"

/* The quantities that they read. */
Names binning_quantities(const Quantities *quantities);

void binning_list(const Quantities *quantities, const Grid *grid, Sample *sample);
/* Collective. Fills them all from one pass over the planes, or from two if any holds means. */
Status binning_measure(Flow *flow, const Quantities *quantities, const Sample *sample);
Bytes binning_bytes(const Quantities *quantities, const Grid *grid, DeviceKind device);
