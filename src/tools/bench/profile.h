/* A stage pass by pass, and with and without its exchange hidden. Both calls are collective. */
#pragma once

#include "tools/bench/parts.h"

Status time_warm(Flow *flow, Status (*run)(void *), void *context, int units, Timing *timing);
Status take_profile(Flow *flow, int repeats, Profile *profile);
