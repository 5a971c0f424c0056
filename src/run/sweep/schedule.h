/* Which group of ranks does which run of a sweep. */
#pragma once

/* Goes through the runs from the most work to the least, and gives each to the group that has the
 * least so far. It needs no messages, which a group that is busy could not answer. */
void share_out(const double *work, int run_count, int group_count, int *group_of_run);
