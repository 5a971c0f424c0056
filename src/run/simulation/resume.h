/* Going on from a checkpoint. */
#pragma once

#include "run/output/writer.h"

/* Collective. Loads the newest checkpoint that is whole, and gives the case's text with the changes
 * up to now, for the caller to free. With none, it is BAD_INPUT and changes nothing. So is one from
 * after time.end, unless the run `may_pass_end`. */
Status resume_flow(Outputs *outputs, bool may_pass_end, char **case_text);

/* Collective. Refuses what resume_flow would. It reads a whole checkpoint, in little memory. */
Status resume_check(const Directory *directory, const Case *settings);
