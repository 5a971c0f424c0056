/* All that a flow needs from a checkpoint, to go on as if it had never stopped. */
#pragma once

#include "flow/flow.h"
#include "formats/checkpoint.h"

/* Begins the list. It is not collective. */
void list_flow_contents(Flow *flow, CheckpointContents *contents);
