/* The statistics of a flow between walls: plane averages, and spectra along the walls, at each x.
 */
#pragma once

#include "statistics/sample.h"
#include "walls/means.h"

void profiles_list(const FlowSettings *settings, Sample *sample);
/* Collective. */
Status profiles_measure(WallFlow *walls, const WallMeans *means, const Sample *sample);
