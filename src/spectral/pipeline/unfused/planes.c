#include "spectral/pipeline/unfused/planes.h"

#include "spectral/pipeline/fold_kernels.h"
#include "spectral/pipeline/plane_loop.h"

static void allocate(UnfusedPlanes *unfused, bool visits_alone, Pool *pool)
{
    const Setup *setup = unfused->setup;
    const Grid *grid = &setup->modes.grid;
    const size_t element = complex_bytes(setup->precision);
    const int64_t plane = (int64_t)lines_per_plane(grid) * unfused->spectrum_pitch;
    unfused->batch_planes = batch_size(setup, visits_alone, plane, grid->n[X]);
    const int batch_lines = unfused->batch_planes * lines_per_plane(grid);
    unfused->block_lines = unfused->pairs_lines ? unfused->pairs.block_lines : batch_lines;
    const int64_t lines = round_up(batch_lines, unfused->block_lines);
    unfused->spectrum_stride = round_up(lines * unfused->spectrum_pitch, ROW_ALIGNMENT);
    /* The spare row keeps the fields of a grid of 2^a out of each other's cache sets. */
    unfused->real_stride = round_up(lines * line_points(grid), ROW_ALIGNMENT) + ROW_ALIGNMENT / 2;
    const System *system = &setup->system;
    const int spectra =
        visits_alone ? MAX_LOOP_FIELDS : MAX(system->input_count, system->product_count);
    const int reals = visits_alone ? MAX_LOOP_FIELDS : slot_count(system);
    unfused->spectra = pool_take(pool, spectra * unfused->spectrum_stride * element);
    unfused->reals = pool_take(pool, reals * unfused->real_stride * element / 2);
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

static FoldCopy fold_copy(const UnfusedPlanes *unfused, const Rows *rows, int field, int slot)
{
    return (FoldCopy){*rows,
                      field,
                      spectrum_at(unfused, slot, 0),
                      unfused->spectrum_stride,
                      unfused->spectrum_pitch,
                      unfused->setup->modes.cut[Y]};
}

static Status y_inverse(void *self, const Rows *rows, int planes, int field_count)
{
    UnfusedPlanes *unfused = self;
    const Setup *setup = unfused->setup;
    const Modes *modes = &setup->modes;
    if (modes->grid.is_2d) {
        const FoldCopy copy = fold_copy(unfused, rows, 0, 0);
        return unfold_lines(setup->device, setup->precision,
                            (Index){field_count, planes, copy.pitch}, &copy);
    }
    const Index padded = {planes, modes->grid.n[Y],
                          unfused->pairs_lines ? modes->count[Z] : unfused->spectrum_pitch};
    for (int field = 0; field < field_count; field++) {
        const PlaneCopy copy = {
            *modes, *rows, field, unfused->spectrum_pitch, spectrum_at(unfused, field, 0), NULL};
        TRY(pad_plane_spectra(setup->device, setup->precision, padded, &copy));
        TRY(along_y(unfused, INVERSE, field));
    }
    return OK;
}

static Status multiply_lines(UnfusedPlanes *unfused, const System *system, int line_count,
                             CflSearch cfl)
{
    const Setup *setup = unfused->setup;
    /* In pairs, the last of an odd number of lines is zipped with its own copy. */
    const Index extent = {1, round_up(line_count, unfused->pairs_lines ? 2 : 1),
                          line_points(&setup->modes.grid)};
    LineProducts lines = {.group = system->groups[0],
                          .fields = unfused->reals,
                          .products = reals_at(unfused, first_product_slot(system), 0),
                          .field_stride = unfused->real_stride,
                          .line_length = extent.k};
    lines.cfl_rate = cfl.largest;
    lines.x_inverse_spacing = cfl.x_inverse_spacing;
    lines.plane_lines = unfused->pairs_lines ? (int)extent.j : lines_per_plane(&setup->modes.grid);
    if (cfl.largest)
        TRY(find_line_cfl_rate(setup->device, setup->precision, extent, &lines));
    for (int group = 0; group < system->group_count; group++) {
        lines.group = system->groups[group];
        TRY(form_products(setup->device, setup->precision, extent, &lines));
    }
    return OK;
}

/* From a block's reals, before the products overwrite them. */
static Status store_velocity(UnfusedPlanes *unfused, const Batch *velocity, int line, int lines)
{
    const Setup *setup = unfused->setup;
    const Grid *grid = &setup->modes.grid;
    const size_t real = real_bytes(setup->precision);
    for (int axis = X; axis <= last_axis(grid); axis++) {
        char *to = (char *)velocity->values +
                   (axis * velocity->field_stride + (int64_t)line * line_points(grid)) * real;
        char *from = reals_at(unfused, VELOCITY_FIELD + axis, 0);
        TRY(unfused->pairs_lines
                ? line_pairs_unzip(&unfused->pairs, lines, from, to)
                : device_copy(setup->device, to, from, real * lines * line_points(grid)));
    }
    return OK;
}

static Status z_products(void *self, const System *system, int planes, CflSearch cfl,
                         const Batch *velocity)
{
    UnfusedPlanes *unfused = self;
    const int line_count = planes * lines_per_plane(&unfused->setup->modes.grid);
    for (int line = 0; line < line_count; line += unfused->block_lines) {
        const int lines = lines_in_block(unfused, line, line_count);
        for (int field = 0; field < system->input_count; field++)
            TRY(along_z(unfused, INVERSE, lines, spectrum_at(unfused, field, line),
                        reals_at(unfused, field, 0)));
        if (velocity)
            TRY(store_velocity(unfused, velocity, line, lines));
        TRY(multiply_lines(unfused, system, lines, cfl));
        for (int product = 0; product < system->product_count; product++)
            TRY(along_z(unfused, FORWARD, lines, spectrum_at(unfused, product, line),
                        reals_at(unfused, first_product_slot(system) + product, 0)));
    }
    return OK;
}

static Status cut_planes(UnfusedPlanes *unfused, const Rows *rows, int planes, int field, Term term)
{
    const Setup *setup = unfused->setup;
    const Modes *modes = &setup->modes;
    if (modes->grid.is_2d) {
        const FoldCopy copy = fold_copy(unfused, rows, field, term.last);
        return fold_lines(setup->device, setup->precision, (Index){1, planes, copy.cut + 1}, &copy);
    }
    const PlaneCopy copy = {*modes,
                            *rows,
                            field,
                            unfused->spectrum_pitch,
                            spectrum_at(unfused, term.last, 0),
                            term.paired ? spectrum_at(unfused, term.last - 1, 0) : NULL};
    const Index retained = {planes, modes->count[Y], modes->count[Z]};
    return cut_plane_spectra(unfused->setup->device, unfused->setup->precision, retained, &copy);
}

static Status y_forward(void *self, const Rows *rows, int planes)
{
    UnfusedPlanes *unfused = self;
    const System *system = &unfused->setup->system;
    for (int term = 0, product = 0; term < system->term_count; term++) {
        while (product <= system->terms[term].last)
            TRY(along_y(unfused, FORWARD, product++));
        TRY(cut_planes(unfused, rows, planes, term, system->terms[term]));
    }
    return OK;
}

static Status whole_batch_along_z(UnfusedPlanes *unfused, int direction, int field)
{
    const int line_count = unfused->batch_planes * lines_per_plane(&unfused->setup->modes.grid);
    if (!unfused->pairs_lines)
        return along_z(unfused, direction, line_count, spectrum_at(unfused, field, 0),
                       reals_at(unfused, field, 0));
    for (int line = 0; line < line_count; line += unfused->block_lines)
        TRY((direction == FORWARD ? line_pairs_forward_in_order : line_pairs_inverse_in_order)(
            &unfused->pairs, lines_in_block(unfused, line, line_count),
            spectrum_at(unfused, field, line), reals_at(unfused, field, line)));
    return OK;
}

Status unfused_to_physical(UnfusedPlanes *unfused, const Rows *rows, int planes, int field_count)
{
    TRY(y_inverse(unfused, rows, planes, field_count));
    for (int field = 0; field < field_count; field++)
        TRY(whole_batch_along_z(unfused, INVERSE, field));
    return OK;
}

Status unfused_from_physical(UnfusedPlanes *unfused, const Rows *rows, int planes, int field_count)
{
    for (int field = 0; field < field_count; field++) {
        TRY(whole_batch_along_z(unfused, FORWARD, field));
        TRY(along_y(unfused, FORWARD, field));
        TRY(cut_planes(unfused, rows, planes, field, (Term){.last = field}));
    }
    return OK;
}

const PlanePasses unfused_plane_passes = {y_inverse, z_products, y_forward};
