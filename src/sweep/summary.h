/* sweep.csv. It is made from the reports in the runs' folders, so it also covers what earlier
 * launches did, and the other tasks of a job array. Nothing here is collective. */
#pragma once

#include "case/sweep.h"

/* Whether the folder's report says "finished", for this case's time.end or a later one. */
bool has_finished(const Case *settings);

Status summary_save(const Sweep *sweep);
