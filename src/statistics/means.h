/* Means over the box, from one pass over the modes. */
#pragma once

#include "flow/flow.h"

typedef struct {
    double energy;      /* <u.u>/2 */
    double enstrophy;   /* <ω.ω>/2 */
    double dissipation; /* 2ν × enstrophy */
    double helicity;    /* <u.ω> */
} Means;

/* Collective. The bits do not depend on the rank count. */
Status flow_means(Flow *flow, Means *means);
