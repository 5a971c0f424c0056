/* The sides that the fused kernels take: 2^a times 1, 3, 5 or 9, within these bounds. */
#pragma once

#include "platform/base/common.h"

enum { SHORTEST_FAST_SIDE = 16, LONGEST_FAST_SIDE = 4096 };

bool is_fast_side(int n);
/* The nearest below n, for a direction of -1, or above it, for 1. It is 0 if there is none. */
int next_fast_side(int n, int direction);
