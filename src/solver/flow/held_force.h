/* A caller's force is held through a step, though it may stand for one that changes smoothly. That
 * errs by half the step times the force's change, which no estimate from the stages can see. */
#pragma once

#include "solver/flow/flow.h"

/* Once before each step: the longest that the force's last change allows. It is not collective. */
double held_force_step(Flow *flow);
