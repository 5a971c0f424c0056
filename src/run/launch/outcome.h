/* How the last launch in a directory ended, which decides whether its run has finished. A flow
 * keeps that in a file of its own, since the report is the user's to edit or delete. Nothing here
 * is collective. */
#pragma once

#include "io/directory/directory.h"
#include "run/case/case.h"

typedef struct {
    bool has_ended; /* false if none has begun, or if it is running or was killed */
    Status status;
    double time; /* that a flow had reached */
} Outcome;

Status outcome_save(const Directory *directory, Status status, double time);
/* A launch calls this before it changes any result. */
Status outcome_remove(const Directory *directory, Log log);

/* Of the case's directory. */
Outcome outcome_read(const Case *settings);
/* Whether it finished at this case's time.end, or at a later one. */
bool outcome_is_final(Outcome outcome, const Case *settings);
