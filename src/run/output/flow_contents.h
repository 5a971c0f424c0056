/* All that a flow needs from a checkpoint, to go on as if it had never stopped. */
#pragma once

#include "io/formats/checkpoint.h"
#include "solver/particles/particles.h"

/* Begins the list. It is not collective. */
void list_flow_contents(Flow *flow, Particles *particles, CheckpointContents *contents);
