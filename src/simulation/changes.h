/* The record of how a run was steered: comments at the end of its case's text, one for each change.
 * So every file that holds the case has it, and it rolls back with the checkpoint. Nothing here is
 * collective. */
#pragma once

#include "case/case.h"
#include "equations/flow_time.h"
#include "formats/report.h"
#include "hdf/input.h"

/* The text of a case that goes on from a checkpoint, which is at `now`. The caller frees it. */
Status changes_case_text(const Case *settings, const Input *checkpoint, const FlowTime *now,
                         char **text);

/* Adds the list `changes`, if the text has any. */
void changes_report(const char *case_text, Report *report);
