/* The estimate that chose a step saw only the state, and a steady state hides every wave and every
 * stiff term from it. So on the way back such a step is cut into as many substeps as the adjoint
 * needs. A substep errs by how far the gradient falls from a polynomial through the last ones. */
#pragma once

#include "solver/flow/flow.h"

enum { MAX_SUBSTEP_ORDER = 4 };

typedef struct {
    double age;        /* the time from there back to the present substep's end */
    Sketches parts[2]; /* of each field, and of its fluctuation */
} SubstepEnd;

typedef struct {
    SubstepEnd ends[MAX_SUBSTEP_ORDER]; /* the latest first */
    int count;
    double peak;    /* of the gradient's size */
    double longest; /* that the next substep may be */
} Substeps;

/* These two are collective. */
Status substeps_begin(Substeps *substeps, Flow *flow, void *gradient);
/* With the gradient that a substep of this length has left. One that does not stand must be taken
 * back. */
Status substeps_judge(Substeps *substeps, Flow *flow, void *gradient, double length, bool *stands);

/* Of the next substep, when so much of its step is left. */
double substep_length(const Substeps *substeps, double left);
