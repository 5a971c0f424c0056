/* `initial.kind: checkpoint`: a branch from another run, on any grid and in either precision.
 * Modes and fields that the checkpoint lacks are zero. */
#pragma once

#include "io/hdf/input.h"
#include "run/start/context.h"

/* The time at which a branch from this checkpoint begins. */
double branch_time(const Case *settings, const Input *input);

Status branch_check(MPI_Comm comm, const Case *settings, const Input *input);
Status start_from_checkpoint(const Start *start, const Input *input, unsigned *read);
