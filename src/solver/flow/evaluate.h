/* Compiled formulas of a flow's state, at its present time. Every call is collective, and for the
 * time between two steps. One whose formulas read the pressure finds that first, in the rate. */
#pragma once

#include "solver/flow/flow.h"

/* Sets the pipeline's time, and finds the pressure. The calls below do this themselves. */
Status flow_prepare_formulas(Flow *flow, const System *formulas);
/* A plane loop whose batches hold the values of formulas_at_points. */
Status flow_each_value(Flow *flow, const System *formulas, PlaneLoop loop);
/* Sets fields of modes to the targets of any other system. They may be the rate, but with the
 * pressure only for one target. */
Status flow_evaluate(Flow *flow, const System *formulas, void *fields);

/* Sets the rate to some kinds of each field's built-in terms. A solenoidal field's are off by a
 * gradient. The second takes all nonlinear ones but a subgrid model's. */
Status flow_terms(Flow *flow, unsigned kinds);
Status flow_advection(Flow *flow);
