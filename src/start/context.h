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

/* How a solver takes fields at its grid's points: as its state, or as its force. */
typedef struct {
    Status (*set)(void *solver, FieldSource source, Removed removed[MAX_FIELDS]);
    void *solver;
} FieldSetter;

typedef struct {
    Status (*set)(void *solver, FieldSource source, Modulation modulation,
                  Removed removed[MAX_FIELDS]);
    void *solver;
} ForceSetter;
