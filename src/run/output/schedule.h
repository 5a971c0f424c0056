/* The times that a flow's steps land on. They depend on the case and the present time alone, so a
 * restart takes the same steps as an unbroken run. */
#pragma once

#include "spectral/equations/flow_time.h"

/* The first multiple of an output's interval that is after `time` by more than rounding. It is
 * infinite for NEVER, EVERY_STEP and ENDS_ONLY. */
double next_multiple(double every, double time);

/* Whether a time is a multiple of an output's interval, but for rounding. */
bool is_multiple(double every, double time);

/* The earliest of some times and the end. Those within rounding of it share this one landing. */
double next_landing(const double *times, int count, double end);
