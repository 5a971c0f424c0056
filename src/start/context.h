/* What every kind of initial condition works with. */
#pragma once

#include "base/log.h"
#include "case/case.h"
#include "flow/start.h"
#include "formats/report.h"

typedef struct {
    const Case *settings;
    Flow *flow;
    Log log;
    Report *report;
} Start;
