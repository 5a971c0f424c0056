/* The snapshot and the checkpoint that are being written in the background.
 *
 * There is at most one of each. The snapshot is the older, and is published first, so a checkpoint
 * gets its name only once the records that it counts have theirs. */
#pragma once

#include "run/output/writer.h"

/* What one of each takes on the fullest rank, in the host's memory. */
size_t pending_bytes(const Case *settings, int ranks);

/* Waits for the files, and publishes them. */
Status publish_pending(Outputs *outputs);
/* The same after a failure that all ranks share. That keeps its message. */
void rescue_pending(Outputs *outputs);

/* This is not collective. */
bool has_pending(const Outputs *outputs);
/* FAILED once a record of an earlier step has been lost, after which nothing may be written. */
Status require_no_loss(const Outputs *outputs);
