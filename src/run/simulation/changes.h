/* The text of a case as a run stores it. After the keys come comments: one that lists those which
 * took their defaults, and one for each change by which the run was steered. So every file that
 * holds the case has this record, and it rolls back with the checkpoint. Nothing here is
 * collective. */
#pragma once

#include "io/formats/report.h"
#include "io/hdf/input.h"
#include "run/case/case.h"
#include "spectral/equations/flow_time.h"

/* The text of a case that goes on from a checkpoint, which is at `now`, or that begins if both are
 * NULL. The caller frees it. */
Status changes_case_text(const Case *settings, const Input *checkpoint, const FlowTime *now,
                         char **text);
/* Reads such a text, of any format. `name` stands for its file. */
Status changes_parse(const char *name, const char *text, Case *settings);
/* Whether it is of the present format. */
bool changes_are_present_format(const char *text);

/* Adds that a caller of the library gives a force from `now` on, and may move the text. */
Status changes_add_force(const FlowTime *now, char **text);
bool changes_have_force(const char *text);

/* Adds the list `changes`, if the text has any. */
void changes_report(const char *case_text, Report *report);
