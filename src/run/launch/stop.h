/* What ends a launch early: SIGUSR1, SIGTERM, Ctrl-C and the wall clock. Nothing here is
 * collective. */
#pragma once

#include "platform/base/common.h"

/* Catches SIGUSR1 and starts the launch's clock. Call it first thing, since the signal would
 * otherwise kill the process. */
void stop_listen(void);

/* Catches SIGTERM and the first SIGINT too, and says so for that if it `answers`. A second SIGINT
 * ends the process. */
void stop_on_interrupt(bool answers);

/* The signal that has asked this process to stop, or 0. */
int stop_signal(void);

/* Call it before the ranks agree on their exit status. srun sends SIGTERM to the others once one
 * has left with 3, and would return 143 if that ended any of them. */
void stop_guard_exit(void);

/* The clock_seconds() by which the launch must have ended; infinite if there is no limit.
 * `wall_limit` is in seconds from the launch's start, NEVER, or JOB_LIMIT. */
double stop_deadline(double wall_limit);
