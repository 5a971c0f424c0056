/* All the writers together. */
#pragma once

#include "run/output/writer.h"

/* They write in this order, and before the checkpoint that counts their records. */
extern const Writer *const writers[];
extern const int writer_count;

bool writer_applies(int writer, const Case *settings);

/* Brings the flow's means up to date. It is FAILED if the state is not to be trusted. */
Status measure_means(Outputs *outputs);

/* Writes a record of the present step, unless the writer has one. */
Status write_record(Outputs *outputs, int writer);
/* Returns when every record is on the disk, but for one that is pending. */
Status sync_records(Outputs *outputs);
/* After a writer has failed: syncs what can be, and no longer counts a record of the present step
 * that cannot. A launch that resumes from here writes the missing ones. */
void salvage_records(Outputs *outputs);
/* Makes every file whole that can be, as a launch ends. */
Status finish_records(Outputs *outputs);
