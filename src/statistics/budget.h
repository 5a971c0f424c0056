/* How well a step closes the budgets of the energy and of each scalar's variance.
 *
 * A residual is a quantity's change over a step, per unit time, less the mean of its sources and
 * sinks over that step. That mean is taken from the stages, so the residual is of the scheme's
 * order. It costs a pass over the modes at every stage, so only some steps are audited. */
#pragma once

#include "statistics/means.h"

enum { AUDIT_EVERY = 10 };

/* A step that is shorter than this share of the one before it. */
static const double SLIVER = 0.1;

/* By field: the velocity's is for the kinetic and the magnetic energy together. */
typedef struct {
    double residuals[MAX_FIELDS];
    double shortest_step; /* while an audit waits for a step at least this long; otherwise 0 */
} Budget;

/* Both are collective, and take a step as flow_step does. The first always sets the budget; the
 * second only in the first step of a flow and in every AUDIT_EVERY-th after it. If that one
 * is a sliver, whose residual would be mostly rounding, the next takes its place. */
Status audited_step(Flow *flow, double until, Budget *budget);
Status step_with_budget(Flow *flow, double until, Budget *budget);
