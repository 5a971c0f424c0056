/* The memory that a sweep's runs take in turn. */
#pragma once

#include "run/case/sweep.h"
#include "run/launch/run.h"

/* Collective over the launch. If each run has several ranks, gives the device an arena (arena.h)
 * for the largest of these runs that fits. End it with arena_close, even if this fails. */
Status sweep_reserve(const Run *launch, const Sweep *sweep, int first, int count, int run_ranks);
