/* The statistics of a flow at one time: a row of statistics.h5. docs/statistics.md defines each. */
#pragma once

#include "solver/flow/flow.h"
#include "solver/flow/sample.h"

/* Lists the quantities, in a sample that has no values yet. */
void statistics_list(const FlowSettings *settings, Sample *sample);

/* Collective. Fills such a sample, on every rank, with the same bits on any rank count. It uses the
 * flow's rate as scratch, and leaves the state alone. */
Status statistics_measure(Flow *flow, const Sample *sample);

/* The most that measuring takes on the fullest rank, beside the sample. */
Bytes statistics_bytes(const FlowSettings *settings, int ranks);

/* The fields that have statistics unasked: all but the case's own. */
static inline FieldTable built_in_fields(const Physics *physics)
{
    FieldTable table = field_table(physics);
    while (table.count > 0 && table.at[table.count - 1].is_own)
        table.count--;
    return table;
}

/* One kind of statistic, of a flow that has a velocity. A new kind takes a file, and a row in
 * statistics.c's table. */
typedef struct {
    void (*list)(const Modes *modes, const Physics *physics, Sample *sample);
    /* The scratch is released afterwards. */
    Status (*measure)(Flow *flow, const Sample *sample, Pool *scratch);
    Bytes (*bytes)(const Modes *modes, const Physics *physics);
} Statistic;

extern const Statistic spectra, anisotropic_spectra, gradient_statistics, structure_functions;
