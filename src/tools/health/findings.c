#include "tools/health/findings.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

Finding finding_blank(void)
{
    Finding finding = {.error = NAN, .tolerance = NAN};
    for (int i = 0; i < FIGURE_COUNT; i++)
        finding.figures[i] = NAN;
    return finding;
}

void finding_fault(Finding *finding, const char *format, ...)
{
    if (finding->verdict == FAULT)
        return;
    finding->verdict = FAULT;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(finding->reason, sizeof finding->reason, format, arguments);
    va_end(arguments);
}

void finding_skip(Finding *finding, const char *reason)
{
    finding->verdict = SKIP;
    snprintf(finding->reason, sizeof finding->reason, "%s", reason);
}

void finding_judge(Finding *finding, double error, double tolerance)
{
    finding->error = error;
    finding->tolerance = tolerance;
    if (isnan(error))
        finding_fault(finding, "the result is not a number");
    else if (!(error <= tolerance))
        finding_fault(finding, "the error is %.3g, over %.3g", error, tolerance);
}

double median_seconds(const Finding *all, int ranks)
{
    double median = NAN;
    for (int candidate = 0; candidate < ranks; candidate++) {
        const double seconds = all[candidate].figures[SECONDS];
        int no_slower = 0;
        for (int other = 0; other < ranks; other++)
            no_slower += all[other].figures[SECONDS] <= seconds;
        if (2 * no_slower >= ranks)
            median = fmin(median, seconds);
    }
    return median;
}
