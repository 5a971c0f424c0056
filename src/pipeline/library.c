#include "pipeline/library.h"

#include "equations/update.h"

/* A GPU takes a batch of planes through a two-dimensional plan; the batch only has to fill it.
 * A CPU takes one plane along y, leaving out the columns that dealiasing zeroes, and then a few
 * lines at a time to physical space and back while they are in its cache. */
enum { GPU_BATCH_BYTES = 64 << 20, FEWEST_BATCHES = 16 };

/* Rows that are an odd number of a CPU's cache lines apart fall into different cache sets. Without
 * this, a transform across rows of 2^a values takes up to eight times as long. */
static int skew(const Setup *setup)
{
    return setup->kind == CPU ? ROW_ALIGNMENT / 2 / (int)complex_bytes(setup->precision) : 0;
}

static int batch_size(const Setup *setup, int64_t elements_each, int count)
{
    const int64_t fit = GPU_BATCH_BYTES / (elements_each * complex_bytes(setup->precision));
    return setup->kind == GPU ? (int)MAX(MIN(fit, count / FEWEST_BATCHES), 1) : 1;
}

static void allocate_group(Library *library, bool visits_alone, Pool *pool)
{
    const Setup *setup = library->setup;
    const Modes *modes = &setup->modes;
    RowGroup *group = &library->group;
    group->modes = *modes;
    group->width = batch_size(setup, (int64_t)modes->grid.n[X] * modes->pitch, modes->count[Y]);
    group->x_stride = (int64_t)group->width * modes->pitch + skew(setup);
    group->field_stride = modes->grid.n[X] * group->x_stride;
    const int groups = visits_alone ? 1 : MAX_EQUATION_FLUXES;
    group->values = pool_take(pool, groups * group->field_stride * complex_bytes(setup->precision));
}

static void allocate_batch(Library *library, bool visits_alone, Pool *pool)
{
    const Setup *setup = library->setup;
    const int *n = setup->modes.grid.n;
    const size_t element = complex_bytes(setup->precision);
    library->batch_planes = batch_size(setup, (int64_t)n[Y] * library->spectrum_pitch, n[X]);
    const int batch_lines = library->batch_planes * n[Y];
    library->block_lines = setup->kind == GPU ? batch_lines : library->pairs.block_lines;
    const int64_t lines = round_up(batch_lines, library->block_lines);
    library->spectrum_stride = round_up(lines * library->spectrum_pitch, ROW_ALIGNMENT);
    /* The spare row keeps the fields of a grid of 2^a out of each other's cache sets. */
    library->real_stride = round_up(lines * n[Z], ROW_ALIGNMENT) + ROW_ALIGNMENT / 2;
    const System *system = &setup->system;
    const int spectra = visits_alone ? MAX_VISITED : system->product_count;
    const int reals = visits_alone ? MAX_VISITED : first_product_slot(system) + spectra;
    library->spectra = pool_take(pool, spectra * library->spectrum_stride * element);
    library->reals = pool_take(pool, reals * library->real_stride * element / 2);
}

static Status plan_columns(const Setup *setup, int axis, int direction, int64_t stride,
                           int64_t count, LocalPlan **plan)
{
    const LocalLayout layout = {.stride = stride, .distance = 1};
    const LocalShape shape = {.kind = direction == FORWARD ? COMPLEX_FORWARD : COMPLEX_INVERSE,
                              .precision = setup->precision,
                              .dimensions = 1,
                              .n = {setup->modes.grid.n[axis]},
                              .count = count,
                              .in = layout,
                              .out = layout,
                              .in_place = true};
    return local_plan_create(setup->device, &shape, plan);
}

static Status plan_planes(Library *library, int direction)
{
    const Setup *setup = library->setup;
    const int *n = setup->modes.grid.n;
    const LocalLayout real = {1, n[Z], (int64_t)n[Y] * n[Z]};
    const LocalLayout spectral = {1, library->spectrum_pitch,
                                  (int64_t)n[Y] * library->spectrum_pitch};
    const LocalShape shape = {.kind = direction == FORWARD ? REAL_FORWARD : REAL_INVERSE,
                              .precision = setup->precision,
                              .dimensions = 2,
                              .n = {n[Y], n[Z]},
                              .count = library->batch_planes,
                              .in = direction == FORWARD ? real : spectral,
                              .out = direction == FORWARD ? spectral : real};
    return local_plan_create(setup->device, &shape, &library->plane_plans[direction]);
}

static Status plan(Library *library, size_t *work_bytes)
{
    const Setup *setup = library->setup;
    const int64_t x_stride = library->group.x_stride;
    const int retained = setup->modes.count[Z];
    for (int direction = INVERSE; direction <= FORWARD; direction++) {
        TRY(plan_columns(setup, X, direction, x_stride, setup->kind == GPU ? x_stride : retained,
                         &library->x_plans[direction]));
        if (setup->kind == CPU) {
            TRY(plan_columns(setup, Y, direction, library->spectrum_pitch, retained,
                             &library->y_plans[direction]));
            continue;
        }
        TRY(plan_planes(library, direction));
        *work_bytes = MAX(*work_bytes, local_plan_work_bytes(library->x_plans[direction]));
        *work_bytes = MAX(*work_bytes, local_plan_work_bytes(library->plane_plans[direction]));
    }
    return OK;
}

Status library_open(Library *library, const Setup *setup, bool visits_alone, Pool *pool)
{
    const Modes *modes = &setup->modes;
    *library = (Library){.setup = setup,
                         .kernels = library_kernels(setup->kind, setup->precision),
                         .spectrum_pitch = setup->kind == GPU ? modes->grid.n[Z] / 2 + 1
                                                              : modes->pitch + skew(setup)};
    if (setup->kind == CPU)
        TRY(line_pairs_open(&library->pairs, setup, library->spectrum_pitch, pool));
    allocate_group(library, visits_alone, pool);
    allocate_batch(library, visits_alone, pool);
    TRY(pool->status);
    /* Only cuFFT can say what it needs. Short of a large prime factor, it is one batch at most. */
    const int64_t batch = MAX(library->spectrum_stride, library->group.field_stride);
    size_t work_bytes = setup->kind == GPU ? batch * complex_bytes(setup->precision) : 0;
    if (setup->device)
        TRY(plan(library, &work_bytes));
    library->work = pool_take(pool, work_bytes);
    return pool->status;
}

void library_close(Library *library)
{
    for (int direction = INVERSE; direction <= FORWARD; direction++) {
        local_plan_destroy(library->x_plans[direction]);
        local_plan_destroy(library->y_plans[direction]);
        local_plan_destroy(library->plane_plans[direction]);
    }
    line_pairs_close(&library->pairs);
}

/* The x pass, a group of rows at a time. */

static char *element_at(const Library *library, const void *values, int64_t offset)
{
    return (char *)values + offset * complex_bytes(library->setup->precision);
}

static size_t group_plane_bytes(const Library *library)
{
    return library->group.x_stride * complex_bytes(library->setup->precision);
}

static bool select_group(Library *library, int number)
{
    RowGroup *group = &library->group;
    group->rows = slab_piece((Slab){0, group->modes.rows.count}, group->width, number);
    return group->rows.count > 0;
}

static Index group_modes(const RowGroup *group)
{
    return (Index){group->rows.count, group->modes.count[X], group->modes.count[Z]};
}

static RowCopy row_copy(const Library *library, const void *fields, int field)
{
    const Modes *modes = &library->setup->modes;
    return (RowCopy){.group = library->group,
                     .field = element_at(library, fields, field * modes_per_field(modes)),
                     .scale = forward_scale(&modes->grid)};
}

static Status x_inverse(void *self, const void *fields, int field_count)
{
    Library *library = self;
    const Setup *setup = library->setup;
    const Columns *columns = &setup->columns;
    const RowGroup *group = &library->group;
    const int nx = setup->modes.grid.n[X];
    for (int field = 0; field < field_count; field++)
        for (int number = 0; select_group(library, number); number++) {
            const RowCopy copy = row_copy(library, fields, field);
            const Index padded = {group->rows.count, nx, setup->modes.count[Z]};
            TRY(library->kernels->pad_rows(setup->device, padded, &copy));
            TRY(local_plan_run(library->x_plans[INVERSE], group->values, group->values,
                               library->work));
            TRY(device_copy_rows(setup->device, column_row(columns, field, 0, group->rows.first),
                                 columns->plane_stride, group->values, group_plane_bytes(library),
                                 (size_t)group->rows.count * columns->row_stride, nx));
        }
    return OK;
}

/* Transforms the selected rows of one field of the columns into a slot of the group. */
static Status gather_forward(Library *library, int field, int slot)
{
    const Setup *setup = library->setup;
    const Columns *columns = &setup->columns;
    const RowGroup *group = &library->group;
    void *values = element_at(library, group->values, slot * group->field_stride);
    TRY(device_copy_rows(setup->device, values, group_plane_bytes(library),
                         column_row(columns, field, 0, group->rows.first), columns->plane_stride,
                         (size_t)group->rows.count * columns->row_stride, setup->modes.grid.n[X]));
    return local_plan_run(library->x_plans[FORWARD], values, values, library->work);
}

static Status x_forward(void *self, const Update *update)
{
    Library *library = self;
    for (int number = 0; select_group(library, number); number++) {
        for (int flux = 0; flux < update->equation.flux_count; flux++)
            TRY(gather_forward(library, update->equation.flux + flux, flux));
        const RowUpdate rows = {library->group, *update};
        TRY(library->kernels->update_rows(library->setup->device, group_modes(&rows.group), &rows));
    }
    return OK;
}

Status library_to_modes(Library *library, void *fields, int field_count)
{
    for (int field = 0; field < field_count; field++)
        for (int number = 0; select_group(library, number); number++) {
            TRY(gather_forward(library, field, 0));
            const RowCopy copy = row_copy(library, fields, field);
            TRY(library->kernels->cut_rows(library->setup->device, group_modes(&copy.group),
                                           &copy));
        }
    return OK;
}

/* The y and z passes, a batch of planes at a time. */

static char *spectrum_at(const Library *library, int field, int line)
{
    const int64_t length = library->spectrum_pitch;
    return element_at(library, library->spectra, field * library->spectrum_stride + line * length);
}

static char *reals_at(const Library *library, int field, int line)
{
    const Setup *setup = library->setup;
    const int64_t offset = field * library->real_stride + (int64_t)line * setup->modes.grid.n[Z];
    return library->reals + offset * real_bytes(setup->precision);
}

static Status along_y(Library *library, int direction, int field)
{
    void *spectrum = spectrum_at(library, field, 0);
    const LocalPlan *plan = library->y_plans[direction];
    return plan ? local_plan_run(plan, spectrum, spectrum, library->work) : OK;
}

/* The lines of the block that starts at `line`, of `line_count` in all. */
static int lines_in_block(const Library *library, int line, int line_count)
{
    return MIN(library->block_lines, line_count - line);
}

/* For pointwise work: a CPU leaves each two lines of the reals zipped together. */
static Status along_z(Library *library, int direction, int lines, void *spectrum, void *reals)
{
    if (library->setup->kind == CPU)
        return (direction == FORWARD ? line_pairs_forward
                                     : line_pairs_inverse)(&library->pairs, lines, spectrum, reals);
    return local_plan_run(library->plane_plans[direction], direction == FORWARD ? reals : spectrum,
                          direction == FORWARD ? spectrum : reals, library->work);
}

static Status y_inverse(void *self, const Rows *rows, int planes, int field_count)
{
    Library *library = self;
    const Setup *setup = library->setup;
    const Modes *modes = &setup->modes;
    const Index padded = {planes, modes->grid.n[Y],
                          setup->kind == GPU ? library->spectrum_pitch : modes->count[Z]};
    for (int field = 0; field < field_count; field++) {
        const PlaneCopy copy = {
            *modes, *rows, field, library->spectrum_pitch, spectrum_at(library, field, 0), NULL};
        TRY(library->kernels->pad_planes(setup->device, padded, &copy));
        TRY(along_y(library, INVERSE, field));
    }
    return OK;
}

static Status multiply_lines(Library *library, int line_count, double *fastest)
{
    const Setup *setup = library->setup;
    const System *system = &setup->system;
    const Index extent = {1, round_up(line_count, setup->kind == CPU ? 2 : 1),
                          setup->modes.grid.n[Z]};
    LineProducts lines = {.group = system->groups[0],
                          .fields = library->reals,
                          .products = reals_at(library, first_product_slot(system), 0),
                          .field_stride = library->real_stride,
                          .line_length = extent.k};
    lines.fastest = fastest;
    if (fastest)
        TRY(library->kernels->find_fastest[lines.group.coupling](setup->device, extent, &lines));
    for (int group = 0; group < system->group_count; group++) {
        lines.group = system->groups[group];
        TRY(library->kernels->products[lines.group.coupling](setup->device, extent, &lines));
    }
    return OK;
}

static Status z_products(void *self, int planes, double *fastest)
{
    Library *library = self;
    const System *system = &library->setup->system;
    const int line_count = planes * library->setup->modes.grid.n[Y];
    for (int line = 0; line < line_count; line += library->block_lines) {
        const int lines = lines_in_block(library, line, line_count);
        for (int field = 0; field < system->field_count; field++)
            TRY(along_z(library, INVERSE, lines, spectrum_at(library, field, line),
                        reals_at(library, field, 0)));
        TRY(multiply_lines(library, lines, fastest));
        for (int product = 0; product < system->product_count; product++)
            TRY(along_z(library, FORWARD, lines, spectrum_at(library, product, line),
                        reals_at(library, first_product_slot(system) + product, 0)));
    }
    return OK;
}

static Status cut_planes(Library *library, const Rows *rows, int planes, int field, Flux flux)
{
    const Modes *modes = &library->setup->modes;
    const PlaneCopy copy = {*modes,
                            *rows,
                            field,
                            library->spectrum_pitch,
                            spectrum_at(library, flux.last, 0),
                            flux.paired ? spectrum_at(library, flux.last - 1, 0) : NULL};
    const Index retained = {planes, modes->count[Y], modes->count[Z]};
    return library->kernels->cut_planes(library->setup->device, retained, &copy);
}

static Status y_forward(void *self, const Rows *rows, int planes)
{
    Library *library = self;
    const System *system = &library->setup->system;
    for (int flux = 0, product = 0; flux < system->flux_count; flux++) {
        while (product <= system->fluxes[flux].last)
            TRY(along_y(library, FORWARD, product++));
        TRY(cut_planes(library, rows, planes, flux, system->fluxes[flux]));
    }
    return OK;
}

static Status whole_batch_along_z(Library *library, int direction, int field)
{
    const int line_count = library->batch_planes * library->setup->modes.grid.n[Y];
    if (library->setup->kind == GPU)
        return along_z(library, direction, line_count, spectrum_at(library, field, 0),
                       reals_at(library, field, 0));
    for (int line = 0; line < line_count; line += library->block_lines)
        TRY((direction == FORWARD ? line_pairs_forward_in_order : line_pairs_inverse_in_order)(
            &library->pairs, lines_in_block(library, line, line_count),
            spectrum_at(library, field, line), reals_at(library, field, line)));
    return OK;
}

Status library_to_physical(Library *library, int field_count)
{
    for (int field = 0; field < field_count; field++)
        TRY(whole_batch_along_z(library, INVERSE, field));
    return OK;
}

Status library_from_physical(Library *library, const Rows *rows, int planes, int field_count)
{
    for (int field = 0; field < field_count; field++) {
        TRY(whole_batch_along_z(library, FORWARD, field));
        TRY(along_y(library, FORWARD, field));
        TRY(cut_planes(library, rows, planes, field, (Flux){.last = field}));
    }
    return OK;
}

const Passes library_passes = {x_inverse, y_inverse, z_products, y_forward, x_forward};
