/* How far a flow has come. */
#pragma once

#include "base/common.h"

typedef struct {
    double time;
    int64_t steps;    /* since the start */
    double last_step; /* the length and the CFL number of the last step */
    double last_cfl;
} FlowTime;
