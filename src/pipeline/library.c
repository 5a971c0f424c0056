/* The library path's buffers and plans. */
#include "pipeline/library_passes.h"

#include "equations/update.h"

/* A GPU takes a batch of planes through a two-dimensional plan; the batch only has to fill it.
 * A CPU takes one plane along y, leaving out the columns that dealiasing zeroes, and then a few
 * lines at a time to physical space and back while they are in its cache. */
enum { STAGE_BATCH_BYTES = 256 << 20, FEWEST_BATCHES = 16 };
/* Visits alone are rare, so there a batch spares memory rather than time. */
enum { VISIT_BATCH_BYTES = 64 << 20 };

/* Rows that are an odd number of a CPU's cache lines apart fall into different cache sets. Without
 * this, a transform across rows of 2^a values takes up to eight times as long. */
static int skew(const Setup *setup)
{
    return setup->kind == CPU ? ROW_ALIGNMENT / 2 / (int)complex_bytes(setup->precision) : 0;
}

static int batch_size(const Setup *setup, bool visits_alone, int64_t elements_each, int count)
{
    const int64_t bytes = visits_alone ? VISIT_BATCH_BYTES : STAGE_BATCH_BYTES;
    const int64_t fit = bytes / (elements_each * complex_bytes(setup->precision));
    return setup->kind == GPU ? (int)MAX(MIN(fit, count / FEWEST_BATCHES), 1) : 1;
}

static void allocate_group(Library *library, bool visits_alone, Pool *pool)
{
    const Setup *setup = library->setup;
    const Modes *modes = &setup->modes;
    RowGroup *group = &library->group;
    group->modes = *modes;
    group->width =
        batch_size(setup, visits_alone, (int64_t)modes->grid.n[X] * modes->pitch, modes->count[Y]);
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
    library->batch_planes =
        batch_size(setup, visits_alone, (int64_t)n[Y] * library->spectrum_pitch, n[X]);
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

const Passes library_passes = {library_x_inverse, library_y_inverse, library_z_products,
                               library_y_forward, library_x_forward};
