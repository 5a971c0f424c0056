/* A field without diffusion has no condition on a wall, so nothing may carry it in there. */
#pragma once

#include "spectral/equations/model.h"

/* BAD_INPUT unless the sides show that nothing does, whatever the flow. They must have no second
 * derivative along x of such a field. */
Status check_nothing_enters(const Model *model, const int *sides, const System *system);
