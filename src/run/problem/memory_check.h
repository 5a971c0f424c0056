/* Whether a run fits into the memory that a launch has. */
#pragma once

#include "platform/machine/memory.h"
#include "run/case/case.h"

/* BAD_INPUT, with the sizes and with what would fit, if this rank's share is too small. */
Status memory_check(const AvailableMemory *available, const Case *settings, int ranks);

/* The fewest GPUs with this much free memory that hold a run, at one rank each; 0 if none do. */
int fewest_gpus(const Case *settings, size_t free_bytes);
