/* A case that is kept as it was typed, so that it can be read again with other parameters. */
#pragma once

#include "run/case/sweep.h"
#include "run/launch/run.h"

typedef struct {
    const Sweep *sweep;
    int run;
    Parameter set[MAX_PARAMETERS]; /* by the caller, in place of the case's own values */
    bool is_kept[MAX_KEYS];        /* by row: a default that a resumed run began with */
    Case *settings;                /* the present ones */
    Case other;                    /* what they may become, or what the directory holds */
} TypedCase;

/* Collective. Makes the settings those of the run that the directory holds, if it is this case's:
 * with the parameters that a caller has set, and the defaults that it began with. A run with no
 * checkpoint starts again, so then `other` gets those parameters, and the run points to it. */
Status typed_case_follow(TypedCase *typed, Run *run);

/* What `present` becomes with these parameters in place of the case's own. */
Status typed_case_read(const TypedCase *typed, const Parameter *set, const Case *present,
                       Case *settings);
