/* Lines for the user, on standard output. Failures are not printed, but returned. */
#pragma once

#include "base/common.h"

typedef struct {
    bool prints;       /* as one rank of a run does */
    const char *label; /* what starts each line, or NULL */
} Log;

/* Ends the line. */
void log_line(Log log, const char *format, ...) __attribute__((format(printf, 2, 3)));
