/* From the fields that a start has to a state that a flow can step. */
#pragma once

#include "run/start/context.h"

/* Completes a state that has the `given` components, and projects it. */
Status complete_state(const Start *start, unsigned given, ProjectionLoss removed[MAX_FIELDS]);
/* The same, for fields at the grid's points. */
Status take_state(const Start *start, FieldSource source, ProjectionLoss removed[MAX_FIELDS]);
