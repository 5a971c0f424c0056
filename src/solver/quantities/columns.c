#include "solver/quantities/columns.h"

#include "solver/quantities/quantities_kernels.h"
#include "solver/statistics/point_means.h"

enum { MAX_TOTALS = 2 * MAX_LISTED * VALUE_TOTALS };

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

/* Turns each plane's row into [total][value], so that the sums come before the maxima. */
static Status sum_planes(const Flow *flow, void *context, PlaneFields fields, int planes,
                         double *rows)
{
    const int count = ((const Names *)context)->count;
    const Index extent = {(int64_t)planes * count, fields.lines, fields.points};
    TRY(total_values(flow->device, flow->settings.precision, extent, &(Values){fields, count},
                     rows));
    const int width = count * VALUE_TOTALS;
    for (int plane = 0; plane < planes; plane++, rows += width) {
        double by_value[MAX_TOTALS];
        memcpy(by_value, rows, width * sizeof *rows);
        for (int i = 0; i < width; i++)
            rows[i % VALUE_TOTALS * count + i / VALUE_TOTALS] = by_value[i];
    }
    return OK;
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
    Names names = columns_quantities(quantities);
    const int count = names.count;
    if (count == 0)
        return OK;
    TRY(compile(columns, &flow->settings, &names));
    const PointSums sums = {.formulas = &columns->system,
                            .rows_per_plane = 1,
                            .width = count,
                            .maxima = count * (VALUE_TOTALS - 1),
                            .sum = sum_planes,
                            .context = &names};
    double totals[MAX_TOTALS];
    TRY(point_means(flow, &sums, totals));
    for (int i = 0; i < count; i++) {
        const char *name = names.at[i];
        if (names_have(&quantities->means, name))
            values[sample_offset(row, name, "_mean")] = plain(totals[VALUE_SUM * count + i]);
        if (!names_have(&quantities->extremes, name))
            continue;
        const double above = totals[MOST_POSITIVE * count + i];
        const double below = totals[MOST_NEGATIVE * count + i];
        const double least = reversed(totals[LEAST_SIZE_REVERSED * count + i]);
        values[sample_offset(row, name, "_min")] = plain(below != 0 ? -below : least);
        values[sample_offset(row, name, "_max")] = plain(above != 0 ? above : -least);
    }
    return OK;
}

size_t columns_bytes(const Quantities *quantities, const Grid *grid)
{
    return point_means_bytes(grid, 1, columns_quantities(quantities).count * VALUE_TOTALS);
}
