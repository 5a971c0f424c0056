/* The bytes that a stage cannot avoid moving. Nothing here needs a device or MPI. */
#pragma once

#include "solver/flow/flow.h"
#include "spectral/pipeline/pipeline.h"

/* What a pass of the fullest rank reads and writes, if each value moves once and no padding does.
 * It is for a stage that reads and writes both registers. */
int64_t pass_bytes(const FlowSettings *settings, int ranks, Pass pass);

/* Likewise between walls, for a Pass or a WallPass. */
int64_t wall_pass_bytes(const FlowSettings *settings, int ranks, int pass);

/* What all ranks would send for the nine whole transforms of a textbook stage. */
int64_t textbook_bytes_sent(const FlowSettings *settings, int ranks);
