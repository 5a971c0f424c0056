/* What every kind of initial condition works with. */
#pragma once

#include "io/formats/report.h"
#include "platform/base/log.h"
#include "run/case/case.h"
#include "solver/flow/start.h"

typedef struct {
    const Case *settings;
    Flow *flow;
    Log log;
    Report *report;
} Start;
