/* checkpoint.h5 and the one before it. */
#pragma once

#include "run/output/writer.h"

/* The flow's state, and how far each output has come. This is not collective. */
void list_checkpoint_contents(Outputs *outputs, CheckpointContents *contents);
/* Writes a checkpoint, unless this step has one. It is FAILED if the flow distrusts its state. */
Status save_checkpoint(Outputs *outputs);
/* The same after a writer has failed. */
Status salvage_checkpoint(Outputs *outputs);
/* Brings case.yaml up to date, as each checkpoint does. */
Status save_case(Outputs *outputs);
