/* Whether a grid resolves a flow between walls. Nothing here is collective. */
#pragma once

#include "platform/base/log.h"
#include "solver/chebyshev/means.h"

/* For a plan: the spacing, in the wall units that the case is expected to reach. */
void describe_wall_resolution(const FlowSettings *settings, Log log);
/* The speed and the CFL rate that it is expected to reach. */
double expected_wall_speed(const FlowSettings *settings);
double expected_wall_cfl_rate(const FlowSettings *settings);

/* A launch warns once. */
void warn_of_wall_resolution(Flow *flow, const WallMeans *means);
