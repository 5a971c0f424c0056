/* From the fields that a start has to a state that a flow can step. */
#pragma once

#include "run/start/context.h"

/* Makes the fields that have these components divergence-free, and meet any wall conditions. */
Status project_state(const Start *start, unsigned components, ProjectionLoss removed[MAX_FIELDS]);
/* The same for a state that has the `given` components, and is zero elsewhere. Between walls the
 * other scalars start from conduction. */
Status complete_state(const Start *start, unsigned given, ProjectionLoss removed[MAX_FIELDS]);
