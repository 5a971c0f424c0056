/* An incompressible flow between two walls. Every call that takes a WallFlow is collective. */
#pragma once

#include "flow/flow.h"

typedef struct {
    Flow flow; /* its settings, state, force and time; it has no periodic pipeline, and no rate */
} WallFlow;
