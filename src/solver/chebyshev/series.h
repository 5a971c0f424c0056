/* The columns of series.csv between walls. */
#pragma once

#include "solver/chebyshev/means.h"

void name_wall_means(const Flow *flow, const WallMeans *means, NamedMeans *named);
