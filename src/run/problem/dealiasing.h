/* The same flow under each dealiasing rule. */
#pragma once

#include "run/case/case.h"

enum { DEALIAS_RULES = 2 };

/* Whether the case has a choice: it is a periodic flow, and resolves something. */
bool has_dealiasing_choice(const Case *settings);

/* Gives it a rule, that rule's default step, and the smallest fast sides that reach a wavenumber.
 * With 0 that is its own kmax, and under its own rule it then keeps its grid. It is BAD_INPUT if no
 * grid is large enough. */
Status choose_dealiasing(Case *settings, Dealias rule, double kmax);
