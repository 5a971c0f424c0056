/* The columns that output.means and output.extremes add to the series. */
#pragma once

#include "solver/flow/field_groups.h"
#include "solver/quantities/settings.h"

/* The compiled formulas, which last as long as the parameters stay the same. Start it zeroed. */
typedef struct {
    Parameter parameters[MAX_PARAMETERS];
    System system;
} ColumnFormulas;

/* The quantities of both lists. */
Names columns_quantities(const Quantities *quantities);

/* Adds those that a row lacks. It has the mean of a case's own field already. */
void columns_list(const Quantities *quantities, Sample *row);
/* Collective. Sets their places among the values of such a row, from one pass over the planes. */
Status columns_measure(ColumnFormulas *columns, Flow *flow, const Quantities *quantities,
                       const Sample *row, double *values);

/* The host memory that measuring takes. */
size_t columns_bytes(const Quantities *quantities, const Grid *grid);
