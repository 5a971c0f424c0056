/* The columns of a periodic flow's series.csv. */
#pragma once

#include "solver/named_means.h"
#include "solver/periodic_means.h"

void diagnostics_list(const Case *settings, const Flow *flow, const Diagnostics *diagnostics,
                      NamedMeans *named);
