/* What a periodic flow measures of itself between steps. */
#pragma once

#include "base/log.h"
#include "case/case.h"
#include "formats/checkpoint.h"
#include "statistics/budget.h"
#include "statistics/growth.h"
#include "statistics/resolution.h"

typedef struct {
    Means means;
    int64_t means_step; /* the step after which they were measured, or -1 */
    ResolutionWatch resolution;

    /* The rest goes through checkpoints. */
    Budget budget;
    Ceilings ceilings;
    double injection[MAX_FIELDS]; /* the mean over `span` */
    double span;                  /* the time since the series' last row */
} Diagnostics;

Diagnostics diagnostics_new(void);
/* For a flow that has just been given its initial condition and its force. */
void diagnostics_start(const Flow *flow, Diagnostics *diagnostics);
void diagnostics_list_contents(const Flow *flow, Diagnostics *diagnostics,
                               CheckpointContents *contents);

/* These two are collective, and FAILED if the state is not finite or has grown without a source. */
Status diagnostics_step(const Case *settings, Flow *flow, Log log, double until,
                        Diagnostics *diagnostics);
Status diagnostics_measure(Flow *flow, Log log, Diagnostics *diagnostics);
