/* What a check found on one rank. */
#pragma once

#include "platform/base/common.h"

typedef enum { PASS, SKIP, FAULT } Verdict;

typedef enum {
    SECONDS,
    SECONDS_WITH_TRANSFERS,
    LAPACK_SECONDS,
    BANDWIDTH,
    SHARE_OF_PEAK,
    GIGAFLOPS,
    SINGULAR_INDEX,
    FIGURE_COUNT
} Figure;

/* It holds no pointers, so it can be sent as bytes. */
typedef struct {
    Verdict verdict;
    char reason[256];             /* for a skip, or the first fault */
    char pipeline[16];            /* the path that the solver took */
    double error, tolerance;      /* NaN where the check has none */
    double figures[FIGURE_COUNT]; /* likewise */
} Finding;

/* A pass with no figures. */
Finding finding_blank(void);
void finding_fault(Finding *finding, const char *format, ...) __attribute__((format(printf, 2, 3)));
void finding_skip(Finding *finding, const char *reason);
/* A fault, unless the error is a number within the tolerance. */
void finding_judge(Finding *finding, double error, double tolerance);

/* The median rank's time. Of two middle ones, the faster counts. */
double median_seconds(const Finding *all, int ranks);
