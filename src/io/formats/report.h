/* report.yaml: how a run went, and on what. A runner adds its own keys, then saves it. */
#pragma once

#include "platform/base/device.h"

#include <mpi.h>

typedef struct Report Report;

/* Collective. Starts with the device, the versions, and each rank's host and GPU. */
Status report_create(MPI_Comm comm, const Device *device, Report **created);
void report_destroy(Report *report); /* takes NULL */

/* On rank 0, a line to print if ranks share a GPU or leave one idle. Otherwise NULL. */
const char *report_warning(const Report *report);

/* Only rank 0's values count. Keys are written in the order in which they come. Text is
 * Whorl's own, not a user's: it is quoted only where YAML's syntax asks. */
void report_text(Report *report, const char *key, const char *text);
void report_integer(Report *report, const char *key, int64_t value);
void report_number(Report *report, const char *key, double value);
/* Text from elsewhere, such as a host's name. */
void report_quoted(Report *report, const char *key, const char *text);
/* Starts an item of a list, into which the calls above put their keys until this is called again.
 * NULL returns to the top. A list's items come before those of the next list. */
void report_item(Report *report, const char *list);
/* Collective. Adds the min, mean and max over the ranks, under `timers`. */
void report_timer(Report *report, const char *key, double seconds);

/* "finished" for OK, "stopped" for STOPPED, or else "failed". */
const char *status_word(Status outcome);

/* Collective, once. Adds the peak memory and the status, with the current failure message unless
 * that is OK. The message stays unless the save fails. */
Status report_save(Report *report, Status outcome, const char *path);
