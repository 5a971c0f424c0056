/* The series of a flow between walls. */
#pragma once

#include "solver/named_means.h"
#include "walls/means.h"

void list_wall_means(const Flow *flow, const WallMeans *means, const Budget *budget,
                     NamedMeans *named);
