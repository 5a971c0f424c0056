/* What a flow measures of itself between steps: its means, and how well a step closes its budgets.
 *
 * A residual is an amount's change over a step, per unit time, less the mean of its sources and
 * sinks over that step, to the scheme's order. That costs a pass over the modes at every stage, so
 * it is found in the first step and in every tenth after it. If that one is a sliver, whose
 * residual would be mostly rounding, the next takes its place. */
#pragma once

#include "solver/flow/flow.h"

/* Brings diagnostics.means up to date. It is FAILED if the state is not to be trusted. */
Status flow_measure(Flow *flow);
/* Their names, with zeros. It is not collective. */
void flow_list_means(const FlowSettings *settings, NamedMeans *means);

/* For a basis's list: the columns `step` and `time`, and `time_step` and `cfl`. */
void means_add_clock(NamedMeans *means, const Flow *flow);
void means_add_steps(NamedMeans *means, const Flow *flow);

/* The series has taken a row, so the means over steps begin anew with the next. */
void flow_end_row(Flow *flow);

/* The means of the budgets over one step, on their way. */
typedef struct {
    bool is_wanted, was_forced;
    double amounts[MAX_FIELDS], rates[MAX_FIELDS];
} BudgetCheck;

/* These go around a step. The second follows each stage's products. `error` is the step's. */
Status diagnostics_begin_step(Flow *flow, BudgetCheck *check);
Status diagnostics_stage(Flow *flow, int stage, BudgetCheck *check);
Status diagnostics_end_step(Flow *flow, double error, BudgetCheck *check);
