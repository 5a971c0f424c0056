/* The means over time of a case's own quantities, at every point of the grid. */
#pragma once

#include "platform/base/array.h"
#include "solver/flow/field_groups.h"

typedef struct {
    double samples, first_time, last_time;
} Period;

typedef struct {
    const Names *names;
    Pool pool;
    Part means[MAX_LISTED];     /* this rank's planes, on the device, in double */
    Period periods[MAX_LISTED]; /* a rerun may have added a name, so each has its own */
} Averages;

/* What the fullest rank takes. */
Bytes averages_bytes(const Names *names, const Grid *grid, int ranks);

/* Collective. They have no samples yet. Whatever this returns, end with averages_close. */
Status averages_open(Averages *averages, const Flow *flow, const Names *names);
void averages_close(Averages *averages); /* takes zeroed ones */

/* Collective. Adds the present values to each mean that lacks them. */
Status averages_add(Averages *averages, Flow *flow);
