/* Whether the grid resolves each field. docs/forcing.md gives the
 * formulas. Nothing here is collective. */
#pragma once

#include "platform/base/log.h"
#include "solver/fourier/means.h"

/* Lines for `whorl plan`: what each field's resolution will bear, and the warnings to expect. */
void describe_resolution(const FlowSettings *settings, Log log);

void warn_of_coarse_axis(const Physics *physics, const Modes *modes, Log log);

/* A launch warns of each field once. */
void warn_of_resolution(Flow *flow, const Means *means, const Budgets *budgets);
