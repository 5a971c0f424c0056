#include "solver/quantities/columns.h"

#include "solver/statistics/point_means.h"

_Static_assert(2 * MAX_LISTED <= MAX_TARGETS, "one system gives all the values");

Names columns_quantities(const Quantities *quantities)
{
    Names all = quantities->means;
    names_add_all(&all, &quantities->extremes);
    return all;
}

static void list_column(Sample *row, const char *name, const char *suffix)
{
    if (!sample_has(row, name, suffix))
        sample_add(row, name, suffix, (Shape){0});
}

void columns_list(const Quantities *quantities, Sample *row)
{
    for (int i = 0; i < quantities->means.count; i++)
        list_column(row, quantities->means.at[i], "_mean");
    for (int i = 0; i < quantities->extremes.count; i++) {
        list_column(row, quantities->extremes.at[i], "_min");
        list_column(row, quantities->extremes.at[i], "_max");
    }
}

static Status compile(ColumnFormulas *columns, const FlowSettings *settings, const Names *names)
{
    bool is_stale = columns->system.target_count == 0;
    for (int i = 0; i < MAX_PARAMETERS; i++)
        is_stale |= columns->parameters[i].value != settings->physics.parameters[i].value;
    if (is_stale)
        TRY(compile_at_points(settings, names, &columns->system));
    memcpy(columns->parameters, settings->physics.parameters, sizeof columns->parameters);
    return OK;
}

/* With no sign on a zero or a NaN. */
static double plain(double value)
{
    return isnan(value) ? NAN : value + 0.0;
}

Status columns_measure(ColumnFormulas *columns, Flow *flow, const Quantities *quantities,
                       const Sample *row, double *values)
{
    const Names names = columns_quantities(quantities);
    if (names.count == 0)
        return OK;
    TRY(compile(columns, &flow->settings, &names));
    TRY(flow_prepare_formulas(flow, &columns->system));
    Summary summaries[MAX_TARGETS];
    TRY(summarise_values(flow, &columns->system, summaries));
    for (int i = 0; i < names.count; i++) {
        const char *name = names.at[i];
        if (names_have(&quantities->means, name))
            values[sample_offset(row, name, "_mean")] = plain(summaries[i].mean);
        if (names_have(&quantities->extremes, name)) {
            values[sample_offset(row, name, "_min")] = plain(summaries[i].min);
            values[sample_offset(row, name, "_max")] = plain(summaries[i].max);
        }
    }
    return OK;
}

size_t columns_bytes(const Quantities *quantities, const Grid *grid)
{
    return point_means_bytes(grid, 1, columns_quantities(quantities).count * VALUE_TOTALS);
}
