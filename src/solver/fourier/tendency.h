/* How fast the velocity changes at fixed points. */
#pragma once

#include "solver/flow/flow.h"

/* Collective, between steps. Sets the rate's velocity to du/dt, with every term of the case and
 * free of aliases. It changes nothing that a later step or output reads. */
Status flow_tendency(Flow *flow);
