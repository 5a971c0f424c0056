#include "walls/fields.h"

#include "base/ranks.h"
#include "flow/forces.h"
#include "walls/stage.h"

const WallFieldKernels *field_kernels_of(const WallFlow *walls)
{
    return wall_field_kernels(walls->flow->device->kind, walls->flow->settings.precision);
}

void *state_field(const WallFlow *walls, int field)
{
    return flow_field(walls->flow, walls->flow->state, field);
}

const Prescribed *walls_force(const Flow *flow, int number)
{
    if (number == CASE_FORCE)
        return prescribed_is_on(flow) ? &flow->force.prescribed : NULL;
    return flow->force.added.acts ? &flow->force.added : NULL;
}

Status walls_make_real(WallFlow *walls, void *fields, int count)
{
    const Modes *modes = &walls->flow->modes;
    return field_kernels_of(walls)->make_real(
        walls->flow->device, (Index){modes->rows.count, modes->count[X], 1},
        &(WallFields){.modes = *modes, .to = fields, .count = count});
}

Status walls_add(WallFlow *walls, void *to, double factor, const void *from, int count)
{
    const Modes *modes = &walls->flow->modes;
    return field_kernels_of(walls)->add(
        walls->flow->device, modes_extent(modes),
        &(WallFields){.modes = *modes, .to = to, .from = from, .count = count, .factor = factor});
}

static void *scratch(const WallFlow *walls, int field)
{
    return flow_field(walls->flow, walls->terms, field);
}

Status walls_differentiate(WallFlow *walls, const void *from, void *to)
{
    const Modes *modes = &walls->flow->modes;
    return field_kernels_of(walls)->differentiate(
        walls->flow->device, (Index){1, 2 * (int64_t)modes->rows.count, modes->count[Z]},
        &(WallFields){.modes = *modes, .to = to, .from = from});
}

Status walls_vorticity(WallFlow *walls)
{
    const Flow *flow = walls->flow;
    for (int axis = Y; axis <= last_axis(&flow->modes.grid); axis++)
        TRY(walls_differentiate(walls, state_field(walls, axis), scratch(walls, axis - Y)));
    const WallFields work = {.modes = flow->modes,
                             .to = flow->rate,
                             .from = flow->state,
                             .slopes = walls->terms,
                             .count = flow->modes.grid.is_2d ? 1 : 3};
    return field_kernels_of(walls)->vorticity(flow->device, modes_extent(&flow->modes), &work);
}

Status walls_divergence(WallFlow *walls, double *largest)
{
    const Flow *flow = walls->flow;
    TRY(walls_differentiate(walls, flow->state, walls->terms));
    const WallFields work = {.modes = flow->modes, .from = flow->state, .slopes = walls->terms};
    TRY(field_kernels_of(walls)->largest_divergence(flow->device, modes_extent(&flow->modes), &work,
                                                    flow->planes));
    return reduce_planes(flow->comm, flow->planes, flow->modes.rows.count, 0, 1, largest);
}

Status walls_pair(WallFlow *walls, const void *a, const void *b, WallPair *pair)
{
    const Flow *flow = walls->flow;
    *pair = (WallPair){.modes = flow->modes,
                       .weights = walls->weights,
                       .second = !b || b != a,
                       .spectrum = walls->spectrum};
    if (!pair->second)
        return pipeline_columns(flow->pipeline, a, 1, &pair->columns);
    TRY(device_copy(flow->device, scratch(walls, 0), a, flow_field_bytes(flow)));
    TRY(b ? device_copy(flow->device, scratch(walls, 1), b, flow_field_bytes(flow))
          : walls_differentiate(walls, a, scratch(walls, 1)));
    return pipeline_columns(flow->pipeline, walls->terms, 2, &pair->columns);
}

Status walls_pair_means(WallFlow *walls, const void *a, const void *b, double offset, double *means)
{
    const Flow *flow = walls->flow;
    const Modes *modes = &flow->modes;
    WallPair pair;
    TRY(walls_pair(walls, a, b, &pair));
    pair.offset = offset;
    const Index extent = {modes->rows.count, modes->grid.n[X], modes->count[Z]};
    TRY(field_kernels_of(walls)->sum_pair(flow->device, extent, &pair, flow->planes));
    return reduce_planes(flow->comm, flow->planes, modes->rows.count, PAIR_SUMS, 0, means);
}

Status walls_mean_square(WallFlow *walls, const void *fields, int count, double *mean_square)
{
    *mean_square = 0;
    for (int i = 0; i < count; i++) {
        const void *field = flow_field(walls->flow, (void *)fields, i);
        double means[PAIR_SUMS];
        TRY(walls_pair_means(walls, field, field, 0, means));
        *mean_square += means[PAIR_AA];
    }
    return OK;
}

Status walls_variance(WallFlow *walls, int field, double *variance)
{
    const void *modes = state_field(walls, field);
    MeanProfile profile;
    double means[PAIR_SUMS];
    TRY(walls_mean_profile(walls, modes, &profile));
    TRY(walls_pair_means(walls, modes, modes, profile.mean, means));
    *variance = means[PAIR_AA];
    return OK;
}

/* NULL on the ranks that lack it. */
static char *mean_column(const Flow *flow, const void *field)
{
    const Modes *modes = &flow->modes;
    const int64_t row = place_of_mode(modes, 0, 0, 0).i;
    if (row < 0 || row >= modes->rows.count)
        return NULL;
    return (char *)field +
           row * modes->count[X] * modes->pitch * complex_bytes(flow->settings.precision);
}

static Status fetch_mean_series(WallFlow *walls, const void *field)
{
    const Flow *flow = walls->flow;
    const Modes *modes = &flow->modes;
    const Precision precision = flow->settings.precision;
    const char *column = mean_column(flow, field);
    if (column) {
        void *raw = walls->series + modes->count[X];
        TRY(device_copy_rows(flow->device, raw, real_bytes(precision), column,
                             modes->pitch * complex_bytes(precision), real_bytes(precision),
                             modes->count[X]));
        TRY(device_wait(flow->device));
        for (int n = 0; n < modes->count[X]; n++)
            walls->series[n] = precision == DOUBLE ? ((double *)raw)[n] : ((float *)raw)[n];
    }
    const int64_t row = place_of_mode(modes, 0, 0, 0).i + modes->rows.first;
    MPI_Bcast(walls->series, modes->count[X], MPI_DOUBLE, (int)(row / modes->slab_width),
              flow->comm);
    return OK;
}

Status walls_mean_profile(WallFlow *walls, const void *field, MeanProfile *profile)
{
    const Modes *modes = &walls->flow->modes;
    TRY(fetch_mean_series(walls, field));
    *profile = (MeanProfile){0};
    for (int n = modes->count[X] - 1; n >= 0; n--) {
        const double slope = walls->series[n] * chebyshev_at_wall(n, 1) * 2 / modes->grid.length[X];
        profile->mean += walls->series[n] * chebyshev_mean(n);
        profile->slopes[0] += n % 2 == 0 ? -slope : slope;
        profile->slopes[1] += slope;
        profile->tail = fmax(profile->tail, n >= modes->count[X] - 4 ? fabs(slope) : 0);
    }
    return OK;
}

Status walls_set_series(WallFlow *walls, int field, const double *series, size_t count)
{
    const Flow *flow = walls->flow;
    const Precision precision = flow->settings.precision;
    char *column = mean_column(flow, state_field(walls, field));
    for (size_t n = 0; n < count && column; n++) {
        const float single = (float)series[n];
        TRY(device_copy_now(flow->device, column + n * flow->modes.pitch * complex_bytes(precision),
                            precision == DOUBLE ? (const void *)&series[n] : &single,
                            real_bytes(precision)));
    }
    return OK;
}
