/* What ends a launch early: SIGUSR1 and the wall clock. Nothing here is collective. */
#pragma once

#include "base/common.h"

/* Catches SIGUSR1 and starts the launch's clock. Call it first thing, since the signal would
 * otherwise kill the process. */
void stop_listen(void);

/* Whether this process has had SIGUSR1. */
bool stop_signalled(void);

/* The clock_seconds() by which the launch must have ended; infinite if there is no limit.
 * `wall_limit` is in seconds from the launch's start, NEVER, or JOB_LIMIT. */
double stop_deadline(double wall_limit);
