/* averages.h5, and the averages in a checkpoint. The checkpoint's are the ones that a run goes on
 * from, so they always have exactly the samples up to its time. The file is a copy of them. */
#pragma once

#include "run/output/writer.h"

/* Not collective. */
void list_averages(Outputs *outputs, CheckpointContents *contents);
/* Writes the file, unless it is up to date or there is no sample yet. */
Status save_averages(Outputs *outputs);
