/* What a periodic flow measures of itself between steps, and under which names. */
#pragma once

#include "base/log.h"
#include "case/case.h"
#include "solver/named_means.h"
#include "statistics/budget.h"

typedef struct {
    Means means;
    Budget budget;
    bool has_warned; /* of too low a resolution */
} Diagnostics;

/* Collective. It is FAILED if the state is not finite. */
Status diagnostics_measure(Flow *flow, Log log, Diagnostics *diagnostics);
void diagnostics_list(const Case *settings, const Flow *flow, const Diagnostics *diagnostics,
                      NamedMeans *named);
