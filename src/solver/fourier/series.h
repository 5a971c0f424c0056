/* The columns of a periodic flow's series.csv. */
#pragma once

#include "solver/fourier/means.h"

void name_box_means(const Flow *flow, const Means *means, NamedMeans *named);
