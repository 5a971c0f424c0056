/* Two-register Runge-Kutta schemes, in Williamson's form:
 *     rate = a × rate + the right-hand side at time c,    state += b × step × rate */
#pragma once

#include "equations/stage.h"

typedef enum { RK4, RK3 } SchemeKind;

int scheme_stage_count(SchemeKind scheme);

/* Stage `number` of a step of this length, for a rate that starts the step at zero. */
Stage scheme_stage(SchemeKind scheme, int number, double step);

/* Its weight in the mean of a quantity over the step, to the scheme's order. */
double scheme_stage_share(SchemeKind scheme, int number);
