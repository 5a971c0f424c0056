#include "run/sweep/schedule.h"

#include <stdlib.h>

typedef struct {
    double work;
    int run;
} Job;

static int most_work_first(const void *left, const void *right)
{
    const Job *a = left;
    const Job *b = right;
    if (a->work != b->work)
        return a->work > b->work ? -1 : 1;
    return a->run - b->run;
}

void share_out(const double *work, int run_count, int group_count, int *group_of_run)
{
    Job jobs[run_count];
    for (int run = 0; run < run_count; run++)
        jobs[run] = (Job){work[run], run};
    qsort(jobs, run_count, sizeof *jobs, most_work_first);

    double load[group_count];
    for (int group = 0; group < group_count; group++)
        load[group] = 0;
    for (const Job *job = jobs; job < jobs + run_count; job++) {
        int lightest = 0;
        for (int group = 1; group < group_count; group++)
            lightest = load[group] < load[lightest] ? group : lightest;
        group_of_run[job->run] = lightest;
        load[lightest] += job->work;
    }
}
