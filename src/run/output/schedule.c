#include "run/output/schedule.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* 3 x 0.1 is meant to be 0.3, which is the next double down. */
static double as_typed(double time)
{
    char text[32];
    snprintf(text, sizeof text, "%.*g", DBL_DIG - 3, time);
    const double typed = strtod(text, NULL);
    return fabs(typed - time) <= 2 * DBL_EPSILON * time ? typed : time;
}

double next_multiple(double every, double time)
{
    if (every <= 0 || isinf(every))
        return HUGE_VAL;
    return as_typed((floor(time * (1 + 2 * TIME_ROUNDING) / every) + 1) * every);
}

bool is_multiple(double every, double time)
{
    return every > 0 && !isinf(every) && same_time(round(time / every) * every, time);
}

double next_landing(const double *times, int count, double end)
{
    double landing = end;
    for (int i = 0; i < count; i++)
        landing = MIN(landing, times[i]);
    return same_time(landing, end) ? end : landing;
}
