/* How far a flow has come. */
#pragma once

#include "platform/base/common.h"

typedef struct {
    double time;
    int64_t steps;    /* since the start */
    double last_step; /* the length and the CFL number of the last step */
    double last_cfl;
} FlowTime;

/* Wide enough for a third that was typed with twelve digits, and far below any useful step. */
#define TIME_ROUNDING 1e-11

/* Whether two times differ by no more than rounding. */
static inline bool same_time(double a, double b)
{
    return MAX(a, b) - MIN(a, b) <= TIME_ROUNDING * MIN(a, b);
}

static inline bool is_after(double time, double other)
{
    return time > other && !same_time(time, other);
}
