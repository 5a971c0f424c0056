/* Lines for the user, on standard output. Failures are not printed, but returned. */
#pragma once

#include "platform/base/common.h"

typedef struct {
    bool prints;       /* as one rank of a run does */
    const char *label; /* what starts each line, or NULL */
} Log;

/* Ends the line. One that starts with "warning: " is also kept, even if the log does not print. */
void log_line(Log log, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* This thread's warnings without that word, a line each, as many as fit. */
enum { WARNINGS_SIZE = 16384 };
char *kept_warnings(void);
void forget_warnings(void);
