/* What earlier launches have left in a flow's directory. */
#pragma once

#include "run/run.h"

typedef struct {
    bool finished; /* at `time`, which is time.end or later */
    double time;
    bool has_checkpoint;
    char change[160]; /* the first key that would steer the run from here on, in words; or empty */
} PreviousLaunches;

/* Collective. Refuses the results of another case, or of a newer format. It changes nothing. */
Status survey_directory(const Run *run, const Directory *directory, PreviousLaunches *before);
