/* Which of a flow's outputs is due when. */
#pragma once

#include "output/writer.h"

/* The host memory that they take on the fullest rank. */
size_t outputs_host_bytes(const Case *settings);

/* Outputs with nothing written, for a checkpoint to overrule. */
void outputs_init(Outputs *outputs, Solver *solver, const Directory *directory);
/* Rolls the files back to what is written, and plans the next records. */
Status outputs_open(Outputs *outputs, const char *case_text);
/* Also takes zeroed ones. It is not collective. */
void outputs_close(Outputs *outputs);

/* Where the next step must stop short. */
double outputs_landing(const Outputs *outputs);
/* Writes what is due at the present time: at the start and at time.end, everything. */
Status outputs_write_due(Outputs *outputs);

void outputs_report(const Outputs *outputs, Report *report);
