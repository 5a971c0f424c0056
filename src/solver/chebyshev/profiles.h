/* The statistics of a flow between walls: plane averages, and spectra along the walls, at each x.
 */
#pragma once

#include "solver/chebyshev/fields.h"
#include "solver/flow/sample.h"

void profiles_list(const FlowSettings *settings, Sample *sample);
/* Collective. */
Status profiles_measure(Flow *flow, const Sample *sample);
