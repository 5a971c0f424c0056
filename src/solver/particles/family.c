#include "solver/particles/family.h"

#include <string.h>

FilePath checkpoint_name(const ParticleFamily *settings, const char *item)
{
    return file_path("particles/%s/%s", settings->name, item);
}

Array particle_array(const Grid *grid, int64_t total, int order)
{
    Array array = {REAL_VALUES, DOUBLE, 1 + order, {total}};
    for (int axis = 1; axis <= order; axis++)
        array.n[axis] = dimension_count(grid);
    return array;
}

void family_open(Family *family, const ParticleFamily *settings, int64_t total,
                 const ParticleContext *context, Pool *pool)
{
    const int64_t width = divide_up(total, context->ranks);
    const int64_t first = MIN(width * context->rank, total);
    *family = (Family){.settings = settings,
                       .context = context,
                       .total = total,
                       .first = first,
                       .count = MIN(width, total - first)};
    interpolator_open(&family->interpolator, context, (int)settings->interpolation, family->count,
                      pool);
    const size_t bytes = family->count * dimension_count(&context->grid) * sizeof(double);
    family->position = pool_take(pool, bytes);
    family->fluid_velocity = pool_take(pool, bytes);
    family->rate = pool_take(pool, bytes);
    PathSample *sample = &family->sample;
    sample->stride = MAX(divide_up(total, SAMPLED_PATHS), 1);
    sample->first = round_up(first, sample->stride) - first;
    sample->count = divide_up(MAX(family->count - sample->first, 0), sample->stride);
    sample->errors =
        pool_take(pool, sample->count * dimension_count(&context->grid) * sizeof(double));
    if (is_heavy(settings)) {
        family->velocity = pool_take(pool, bytes);
        family->origin = pool_take(pool, bytes);
        family->integral = pool_take(pool, bytes);
    }
    if (context->takes_steps_back && !settings->fixed) {
        family->saved_position = is_heavy(settings) ? family->origin : pool_take(pool, bytes);
        family->saved_velocity = is_heavy(settings) ? pool_take(pool, bytes) : NULL;
    }
    if (names_have(&settings->record, "gradient") || names_have(&settings->record, "acceleration"))
        family->gradient = pool_take(pool, bytes * dimension_count(&context->grid));
}

Part family_rows(const Family *family, double *values)
{
    return (Part){.device = family->context->device,
                  .values = values,
                  .first = family->first,
                  .count = family->count};
}

Index family_extent(const Family *family)
{
    return (Index){1, family->count, dimension_count(&family->context->grid)};
}

Gap family_gap(const Family *family)
{
    const Grid *grid = &family->context->grid;
    const double radius = family->settings->radius;
    return grid->has_walls ? (Gap){radius, grid->length[X] - radius} : (Gap){-INFINITY, INFINITY};
}

Status family_keep_stuck(Family *family, const ParticleFamily *was)
{
    const Grid *grid = &family->context->grid;
    if (was->at_wall != STICK || was->radius == family->settings->radius)
        return OK;
    const Resizing resizing = {{was->radius, grid->length[X] - was->radius},
                               family_gap(family),
                               dimension_count(grid),
                               family->position};
    return move_stuck_particles(family->context->device, DOUBLE, family_extent(family), &resizing);
}

static Status copy_vectors(const Family *family, double *to, const double *from)
{
    const size_t bytes = family->count * dimension_count(&family->context->grid) * sizeof(double);
    return to && from ? device_copy(family->context->device, to, from, bytes) : OK;
}

Status family_save(Family *family)
{
    TRY(copy_vectors(family, family->saved_position, family->position));
    return copy_vectors(family, family->saved_velocity, family->velocity);
}

Status family_take_back(Family *family)
{
    TRY(copy_vectors(family, family->position, family->saved_position));
    return copy_vectors(family, family->velocity, family->saved_velocity);
}

/* Exponential time differencing, from the step's start to the stage's end. The fluid's velocity
 * along the path has the mean that the flow's scheme gives it, so that without inertia this is a
 * tracer's step. In the last stage it also has the slope that takes it through the stage's value.
 */
static Status drag(Family *family, Carrying carrying, Stage unit, bool is_last, double step)
{
    const double elapsed = unit.time + unit.duration;
    const double time = elapsed * step;
    const ParticleFamily *settings = family->settings;
    Dragging dragging = {.carrying = carrying,
                         .elapsed = elapsed,
                         .lever = is_last ? 1 / (unit.time - 0.5) : 0,
                         .is_last = is_last,
                         .sticks = settings->at_wall == STICK,
                         .time = time,
                         .response_time = settings->response_time,
                         .response = response_over(time, settings->response_time),
                         .origin = family->origin,
                         .position = family->position,
                         .velocity = family->velocity};
    memcpy(dragging.gravity, settings->gravity, sizeof dragging.gravity);
    if (family->context->grid.has_walls)
        return drag_between_walls(family->context->device, DOUBLE, (Index){1, family->count, 1},
                                  &dragging);
    return drag_particles(family->context->device, DOUBLE, family_extent(family), &dragging);
}

Status family_move(Family *family, const Scheme *scheme, int stage, double step)
{
    const bool heavy = is_heavy(family->settings);
    const Stage factors = scheme_stage(scheme, stage, heavy ? 1 : step);
    const ParticleContext *context = family->context;
    const bool is_last = stage == scheme->stage_count - 1;
    const bool is_williamson = !context->grid.has_walls;
    double later_gammas = 0;
    for (int i = stage + 1; i <= scheme->stage_count; i++)
        later_gammas += scheme->gamma[i];
    const Carrying carrying = {
        .dimensions = dimension_count(&context->grid),
        .is_first = factors.rate_is_zero,
        .carries_all = is_williamson,
        .weight = factors.weight,
        .carry = factors.carry / (is_williamson || is_last ? 1 : scheme->b[stage + 1]),
        .gap = family_gap(family),
        .is_sealed = {family->interpolator.is_sealed[0], family->interpolator.is_sealed[1]},
        .fluid_velocity = family->fluid_velocity,
        .rate = family->rate,
        .integral = heavy ? family->integral : family->position,
        .sample = family->sample,
        .error_weight = later_gammas * scheme->b[stage] * step};
    if (heavy)
        return drag(family, carrying, factors, is_last, step);
    return carry_particles(context->device, DOUBLE, family_extent(family), &carrying);
}

Status family_error(const Family *family, const double scales[3], double *error)
{
    const ParticleContext *context = family->context;
    const PathErrors paths = {
        family->sample, dimension_count(&context->grid), {scales[X], scales[Y], scales[Z]}};
    double parts = 0;
    TRY(sum_path_errors(context->device, DOUBLE, (Index){1, family->sample.count, 1}, &paths,
                        &parts));
    MPI_Allreduce(MPI_IN_PLACE, &parts, 1, MPI_DOUBLE, MPI_SUM, context->comm);
    const int64_t count = MAX(divide_up(family->total, family->sample.stride), 1);
    *error = sqrt(parts / ERROR_PARTS / (double)count);
    return OK;
}
