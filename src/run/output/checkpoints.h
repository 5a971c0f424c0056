/* checkpoint.h5 and the one before it. */
#pragma once

#include "run/output/writer.h"

/* The flow's state, and how far each output has come. This is not collective. */
void list_checkpoint_contents(Outputs *outputs, CheckpointContents *contents);
/* Begins a checkpoint, unless this step has one. It is FAILED if the flow distrusts its state. */
Status begin_checkpoint(Outputs *outputs);
/* The same, and waits until it is published. */
Status save_checkpoint(Outputs *outputs);
/* The same after a writer has failed, with nothing pending and no record lost. */
Status salvage_checkpoint(Outputs *outputs);
/* Brings case.yaml up to date, as each checkpoint does. */
Status save_case(Outputs *outputs);
