/* Which of a flow's outputs is due when. */
#pragma once

#include "run/output/writer.h"

/* The memory that they take on the fullest rank. */
Bytes outputs_bytes(const Case *settings, DeviceKind device, int ranks);

/* Outputs with nothing written, for a checkpoint to overrule. */
Status outputs_init(Outputs *outputs, const Case *settings, Flow *flow, Particles *particles,
                    const Directory *directory);
/* Once the state is set: takes memory, and refuses what it must. It changes nothing on disk.
 * Files wait for the disk in a buffer of the given size. */
Status outputs_prepare(Outputs *outputs, const char *case_text, size_t buffer_bytes);
/* Rolls the files back to what is written, and plans the next records. */
Status outputs_open(Outputs *outputs);
/* Plans them again, from the flow's time and the case's intervals. It is not collective. */
void outputs_plan(Outputs *outputs);
/* Also takes zeroed ones. It is not collective. */
void outputs_close(Outputs *outputs);

/* Where the next step must stop short. */
double outputs_landing(const Outputs *outputs);
/* Writes what is due at the present time: at the start and at time.end, everything. Files may
 * be left pending. */
Status outputs_write_due(Outputs *outputs);

/* The caller has replaced the state, so its checkpoint is out of date. */
void outputs_forget_state(Outputs *outputs);

void outputs_report(const Outputs *outputs, Report *report);
