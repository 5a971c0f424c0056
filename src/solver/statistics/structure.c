/* Longitudinal structure functions along the axes that an x-plane holds whole: y, and z if any. */
#include "solver/statistics/point_means.h"
#include "solver/statistics/statistics.h"

static const char *const SEPARATIONS[] = {[Y] = "separation_y", [Z] = "separation_z"};
static const char *const FUNCTIONS[] = {[Y] = "structure_y", [Z] = "structure_z"};

/* 1, 2, 3, 4, 6, 8, 12, 16, ... points: two to an octave. */
static int separation(int number)
{
    return number == 0 ? 1 : (2 + (number - 1) % 2) << (number - 1) / 2;
}

/* They reach up to half the side. */
static int separation_count(int side)
{
    int count = 1;
    while (2 * separation(count) <= side)
        count++;
    return count;
}

static void list(const Modes *modes, const Physics *physics, Sample *sample)
{
    (void)physics;
    for (int axis = Y; axis <= last_axis(&modes->grid); axis++) {
        const int count = separation_count(modes->grid.n[axis]);
        sample_add_axis(sample, SEPARATIONS[axis], count);
        sample_add_along(sample, FUNCTIONS[axis], "", (Axes){{"order", SEPARATIONS[axis]}});
    }
}

static Status sum_planes(const Flow *flow, void *context, PlaneFields fields, int planes,
                         double *rows)
{
    Increments *increments = context;
    increments->fields = fields;
    const Index extent = {(int64_t)planes * increments->count, fields.lines, fields.points};
    return sum_increment_powers(flow->device, flow->settings.precision, extent, increments, rows);
}

static Status measure(Flow *flow, const Sample *sample, Pool *pool)
{
    (void)pool;
    const Grid *grid = &flow->settings.grid;
    const int last = last_axis(grid);
    Increments increments = {0};
    for (int axis = Y; axis <= last; axis++)
        for (int i = 0; i < separation_count(grid->n[axis]); i++)
            increments.at[increments.count++] = (Increment){
                axis - Y, axis < last ? separation(i) : 0, axis == last ? separation(i) : 0};
    const PointSums sums = {.modes = flow_field(flow, flow->state, Y),
                            .field_count = last - Y + 1,
                            .rows_per_plane = 1,
                            .width = increments.count * ORDERS,
                            .sum = sum_planes,
                            .context = &increments};
    double means[MAX_INCREMENTS * ORDERS];
    TRY(point_means(flow, &sums, means));

    const double *mean = means;
    for (int axis = Y; axis <= last; axis++) {
        const int count = separation_count(grid->n[axis]);
        double *separations = sample_values(sample, SEPARATIONS[axis], "");
        double *functions = sample_values(sample, FUNCTIONS[axis], "");
        for (int i = 0; i < count; i++) {
            separations[i] = separation(i) * grid->length[axis] / grid->n[axis];
            for (int order = 0; order < ORDERS; order++)
                functions[order * count + i] = *mean++;
        }
    }
    return OK;
}

static Bytes bytes(const Modes *modes, const Physics *physics)
{
    (void)physics;
    return (Bytes){.host = point_means_bytes(&modes->grid, 1, MAX_INCREMENTS * ORDERS)};
}

const Statistic structure_functions = {list, measure, bytes};

_Static_assert(1 << MAX_INCREMENTS / 4 >= MAX_SIDE, "two axes have two separations to an octave");
