/* Two-register Runge-Kutta schemes, in Williamson's form:
 *     rate = a × rate + the right-hand side at time c,    state += b × step × rate */
#pragma once

#include "equations/stage.h"

typedef enum { RK4, RK3 } SchemeKind;

int scheme_stage_count(SchemeKind scheme);

/* An undamped oscillation grows if its frequency times the step is beyond this. */
double scheme_stability_limit(SchemeKind scheme);

/* Stage `number` of a step of this length, for a rate that starts the step at zero. Its time counts
 * from the step's start. */
Stage scheme_stage(SchemeKind scheme, int number, double step);

/* Its weight in the mean of a quantity over the step, to the scheme's order. */
double scheme_stage_share(SchemeKind scheme, int number);

/* 0 or 1/2: the cells by which phase shifts move its grid. The stages that move have half of the
 * weight, to 0.4% in rk4 and to 7% in rk3, and so their aliases cancel the others'. */
double scheme_stage_shift(SchemeKind scheme, int number);
