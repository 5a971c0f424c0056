#include "spectral/pipeline/unfused/planes.h"

#include "spectral/pipeline/fold_kernels.h"
#include "spectral/pipeline/plane_loop.h"
#include "spectral/pipeline/unfused/routine_kernels.h"

/* cuFFT transforms two real lines as one at most odd lengths above 127. Were they of two planes,
 * their bits would depend on the ranks. */
static bool would_pair_planes(const Grid *grid)
{
    return line_points(grid) > 127 && line_points(grid) % 2 == 1 && lines_per_plane(grid) % 2 == 1;
}

static void allocate(UnfusedPlanes *unfused, bool visits_alone, Pool *pool)
{
    const Setup *setup = unfused->setup;
    const Grid *grid = &setup->modes.grid;
    const size_t element = complex_bytes(setup->precision);
    const int64_t plane = (int64_t)lines_per_plane(grid) * unfused->spectrum_pitch;
    unfused->batch_planes =
        would_pair_planes(grid) ? 1 : batch_size(setup, visits_alone, plane, grid->n[X]);
    const int batch_lines = unfused->batch_planes * lines_per_plane(grid);
    unfused->block_lines = unfused->pairs_lines ? unfused->pairs.block_lines : batch_lines;
    const int64_t lines = round_up(batch_lines, unfused->block_lines);
    unfused->spectrum_stride = round_up(lines * unfused->spectrum_pitch, ROW_ALIGNMENT);
    /* The spare row keeps the fields of a grid of 2^a out of each other's cache sets. */
    unfused->real_stride = round_up(lines * line_points(grid), ROW_ALIGNMENT) + ROW_ALIGNMENT / 2;
    unfused->spectra = pool_take(pool, setup->room.spectra * unfused->spectrum_stride * element);
    unfused->reals = pool_take(pool, setup->room.reals * unfused->real_stride * element / 2);
}

static Status plan_planes(UnfusedPlanes *unfused, int direction)
{
    const Setup *setup = unfused->setup;
    const Grid *grid = &setup->modes.grid;
    const int64_t lines = lines_per_plane(grid);
    const LocalLayout real = {1, line_points(grid), lines * line_points(grid)};
    const LocalLayout spectral = {1, unfused->spectrum_pitch, lines * unfused->spectrum_pitch};
    const LocalShape shape = {.kind = direction == FORWARD ? REAL_FORWARD : REAL_INVERSE,
                              .precision = setup->precision,
                              .dimensions = last_axis(grid),
                              .n = {grid->n[Y], grid->n[Z]},
                              .count = unfused->batch_planes,
                              .in = direction == FORWARD ? real : spectral,
                              .out = direction == FORWARD ? spectral : real};
    return local_plan_create(setup->device, &shape, &unfused->plane_plans[direction]);
}

Status unfused_planes_open(UnfusedPlanes *unfused, const Setup *setup, bool visits_alone,
                           Pool *pool)
{
    const Modes *modes = &setup->modes;
    *unfused = (UnfusedPlanes){.setup = setup,
                               .pairs_lines = setup->kind == CPU && !modes->grid.is_2d,
                               .spectrum_pitch = line_points(&modes->grid) / 2 + 1};
    if (unfused->pairs_lines) {
        unfused->spectrum_pitch = modes->pitch + row_skew(setup);
        TRY(line_pairs_open(&unfused->pairs, setup, unfused->spectrum_pitch, pool));
    }
    allocate(unfused, visits_alone, pool);
    TRY(pool->status);
    for (int direction = INVERSE; direction <= FORWARD && setup->device; direction++)
        TRY(unfused->pairs_lines ? plan_columns(setup, Y, direction, unfused->spectrum_pitch,
                                                modes->count[Z], &unfused->y_plans[direction])
                                 : plan_planes(unfused, direction));
    unfused->work_bytes = plans_work_bytes(setup, unfused->plane_plans, unfused->spectrum_stride);
    return OK;
}

void unfused_planes_close(UnfusedPlanes *unfused)
{
    for (int direction = INVERSE; direction <= FORWARD; direction++) {
        local_plan_destroy(unfused->y_plans[direction]);
        local_plan_destroy(unfused->plane_plans[direction]);
    }
    line_pairs_close(&unfused->pairs);
}

static char *spectrum_at(const UnfusedPlanes *unfused, int field, int line)
{
    const int64_t length = unfused->spectrum_pitch;
    return element_at(unfused->setup, unfused->spectra,
                      field * unfused->spectrum_stride + line * length);
}

static char *reals_at(const UnfusedPlanes *unfused, int field, int line)
{
    const Setup *setup = unfused->setup;
    const int64_t offset =
        field * unfused->real_stride + (int64_t)line * line_points(&setup->modes.grid);
    return unfused->reals + offset * real_bytes(setup->precision);
}

static Status along_y(UnfusedPlanes *unfused, int direction, int field)
{
    void *spectrum = spectrum_at(unfused, field, 0);
    const LocalPlan *plan = unfused->y_plans[direction];
    return plan ? local_plan_run(plan, spectrum, spectrum, unfused->setup->plan_work) : OK;
}

/* The lines of the block that starts at `line`, of `line_count` in all. */
static int lines_in_block(const UnfusedPlanes *unfused, int line, int line_count)
{
    return MIN(unfused->block_lines, line_count - line);
}

/* For pointwise work: a CPU leaves each two lines of the reals zipped together. */
static Status along_z(UnfusedPlanes *unfused, int direction, int lines, void *spectrum, void *reals)
{
    if (unfused->pairs_lines)
        return (direction == FORWARD ? line_pairs_forward
                                     : line_pairs_inverse)(&unfused->pairs, lines, spectrum, reals);
    return local_plan_run(unfused->plane_plans[direction], direction == FORWARD ? reals : spectrum,
                          direction == FORWARD ? spectrum : reals, unfused->setup->plan_work);
}

static FoldCopy fold_copy(const UnfusedPlanes *unfused, const Rows *rows, int field)
{
    return (FoldCopy){*rows,
                      field,
                      spectrum_at(unfused, field, 0),
                      unfused->spectrum_stride,
                      unfused->spectrum_pitch,
                      unfused->setup->modes.cut[Y]};
}

static PlaneCopy plane_copy(const UnfusedPlanes *unfused, const Rows *rows, int field,
                            const Span *sums)
{
    const Setup *setup = unfused->setup;
    return (PlaneCopy){setup->modes,
                       *rows,
                       field,
                       unfused->spectrum_pitch,
                       unfused->spectra,
                       unfused->spectrum_stride,
                       sums ? setup->tables->summands : NULL,
                       sums ? sums[field] : (Span){0}};
}

static Status y_inverse(void *self, const Rows *rows, int planes, const Trip *trip)
{
    UnfusedPlanes *unfused = self;
    const Setup *setup = unfused->setup;
    const Modes *modes = &setup->modes;
    if (modes->grid.is_2d) {
        const FoldCopy copy = fold_copy(unfused, rows, 0);
        return unfold_lines(setup->device, setup->precision,
                            (Index){trip->input_count, planes, copy.pitch}, &copy);
    }
    const Index padded = {planes, modes->grid.n[Y],
                          unfused->pairs_lines ? modes->count[Z] : unfused->spectrum_pitch};
    for (int field = 0; field < trip->input_count; field++) {
        const PlaneCopy copy =
            plane_copy(unfused, rows, field, trip->has_plain_inputs ? NULL : trip->inputs);
        TRY(pad_plane_spectra(setup->device, setup->precision, padded, &copy));
        TRY(along_y(unfused, INVERSE, field));
    }
    return OK;
}

/* Some lines from the reals' first on, which are these in the grid. */
typedef struct {
    int64_t first;
    int count;
    bool is_zipped;
} Lines;

static Status multiply_lines(UnfusedPlanes *unfused, const Trip *trip, Lines lines,
                             double *cfl_rate)
{
    const Setup *setup = unfused->setup;
    const Grid *grid = &setup->modes.grid;
    const Index points = {1, 1, round_up(lines.count, 1 + lines.is_zipped) * line_points(grid)};
    RoutineWork work = {.code = &setup->tables->code,
                        .inputs = unfused->reals,
                        .outputs = reals_at(unfused, first_product_slot(trip), 0),
                        .field_stride = unfused->real_stride,
                        .grid = *grid,
                        .shift = {setup->shift[X], setup->shift[Y], setup->shift[Z]},
                        .first_line = lines.first,
                        .line_count = lines.count,
                        .is_zipped = lines.is_zipped,
                        .noise_key = setup->noise_key};
    for (int group = cfl_rate ? -1 : 0; group < trip->group_count; group++) {
        work.routine = group < 0 ? trip->gauge : trip->groups[group].routine;
        work.largest = group < 0 ? cfl_rate : NULL;
        TRY(run_routine(setup->device, setup->precision, points, &work));
    }
    return OK;
}

/* From a block's first reals, before the products overwrite them. */
static Status store_velocity(UnfusedPlanes *unfused, const Batch *velocity, int line, int lines)
{
    const Setup *setup = unfused->setup;
    const Grid *grid = &setup->modes.grid;
    const size_t real = real_bytes(setup->precision);
    for (int axis = X; axis <= last_axis(grid); axis++) {
        char *to = (char *)velocity->values +
                   (axis * velocity->field_stride + (int64_t)line * line_points(grid)) * real;
        char *from = reals_at(unfused, axis, 0);
        TRY(unfused->pairs_lines
                ? line_pairs_unzip(&unfused->pairs, lines, from, to)
                : device_copy(setup->device, to, from, real * lines * line_points(grid)));
    }
    return OK;
}

static Status z_products(void *self, const Trip *trip, const ZRequest *request)
{
    UnfusedPlanes *unfused = self;
    const Slab planes = request->velocity.planes;
    const int64_t each = lines_per_plane(&unfused->setup->modes.grid);
    for (int line = 0; line < planes.count * each; line += unfused->block_lines) {
        const int lines = lines_in_block(unfused, line, (int)(planes.count * each));
        for (int field = 0; field < trip->input_count; field++)
            TRY(along_z(unfused, INVERSE, lines, spectrum_at(unfused, field, line),
                        reals_at(unfused, field, 0)));
        if (request->velocity.values)
            TRY(store_velocity(unfused, &request->velocity, line, lines));
        TRY(multiply_lines(unfused, trip,
                           (Lines){planes.first * each + line, lines, unfused->pairs_lines},
                           request->cfl_rate));
        for (int product = 0; product < trip->product_count; product++)
            TRY(along_z(unfused, FORWARD, lines, spectrum_at(unfused, product, line),
                        reals_at(unfused, first_product_slot(trip) + product, 0)));
    }
    return OK;
}

/* With no sums, and in two dimensions, it is the product of the same number. */
static Status cut_planes(UnfusedPlanes *unfused, const Rows *rows, int planes, int term,
                         const Span *sums)
{
    const Setup *setup = unfused->setup;
    const Modes *modes = &setup->modes;
    if (modes->grid.is_2d) {
        const FoldCopy copy = fold_copy(unfused, rows, term);
        return fold_lines(setup->device, setup->precision, (Index){1, planes, copy.cut + 1}, &copy);
    }
    const PlaneCopy copy = plane_copy(unfused, rows, term, sums);
    const Index retained = {planes, modes->count[Y], modes->count[Z]};
    return cut_plane_spectra(setup->device, setup->precision, retained, &copy);
}

static Status y_forward(void *self, const Rows *rows, int planes, const Trip *trip)
{
    UnfusedPlanes *unfused = self;
    for (int product = 0; product < trip->product_count; product++)
        TRY(along_y(unfused, FORWARD, product));
    for (int term = 0; term < trip->term_count; term++)
        TRY(cut_planes(unfused, rows, planes, term, trip->terms));
    return OK;
}

/* Between a slot of the spectra and a field of points in order. */
static Status whole_batch_along_z(UnfusedPlanes *unfused, int direction, int slot, char *points)
{
    const Setup *setup = unfused->setup;
    const int line_count = unfused->batch_planes * lines_per_plane(&setup->modes.grid);
    const size_t line_bytes = line_points(&setup->modes.grid) * real_bytes(setup->precision);
    if (!unfused->pairs_lines)
        return along_z(unfused, direction, line_count, spectrum_at(unfused, slot, 0), points);
    for (int line = 0; line < line_count; line += unfused->block_lines)
        TRY((direction == FORWARD ? line_pairs_forward_in_order : line_pairs_inverse_in_order)(
            &unfused->pairs, lines_in_block(unfused, line, line_count),
            spectrum_at(unfused, slot, line), points + line * line_bytes));
    return OK;
}

Status unfused_to_physical(UnfusedPlanes *unfused, const Rows *rows, const Trip *trip, Batch *batch)
{
    const Slab planes = batch->planes;
    const int each = lines_per_plane(&unfused->setup->modes.grid);
    batch->values = reals_at(unfused, trip->group_count > 0 ? first_product_slot(trip) : 0, 0);
    batch->field_stride = unfused->real_stride;
    TRY(y_inverse(unfused, rows, planes.count, trip));
    for (int field = 0; field < trip->input_count; field++)
        TRY(whole_batch_along_z(unfused, INVERSE, field, reals_at(unfused, field, 0)));
    return multiply_lines(unfused, trip,
                          (Lines){(int64_t)planes.first * each, planes.count * each, false}, NULL);
}

Status unfused_from_physical(UnfusedPlanes *unfused, const Rows *rows, const Batch *batch,
                             int count)
{
    const size_t stride = batch->field_stride * real_bytes(unfused->setup->precision);
    for (int field = 0; field < count; field++) {
        TRY(whole_batch_along_z(unfused, FORWARD, field, (char *)batch->values + field * stride));
        TRY(along_y(unfused, FORWARD, field));
        TRY(cut_planes(unfused, rows, batch->planes.count, field, NULL));
    }
    return OK;
}

const PlanePasses unfused_plane_passes = {y_inverse, z_products, y_forward};
