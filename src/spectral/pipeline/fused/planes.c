#include "spectral/pipeline/fused/planes.h"

#include "spectral/pipeline/fold_kernels.h"
#include "spectral/pipeline/fused/arguments.h"
#include "spectral/pipeline/fused/line_shape.h"

/* A batch is long enough to make the idle ends of its three kernels negligible. */
enum { BATCH_BYTES = 1 << 30 };

Status fused_planes_open(FusedPlanes *fused, const Setup *setup, const FusedKernels *kernels,
                         int chunk_planes, Pool *pool)
{
    const Modes *modes = &setup->modes;
    const Grid *grid = &modes->grid;
    const int pitch = grid->is_2d ? modes->count[Y] * FOLD : modes->pitch;
    const int64_t plane = (int64_t)lines_per_plane(grid) * pitch;
    const int64_t plane_bytes =
        slot_count(&setup->system) * plane * (int64_t)complex_bytes(setup->precision);
    const int64_t batches = divide_up(plane_bytes * chunk_planes, BATCH_BYTES);

    *fused = (FusedPlanes){.setup = setup,
                           .kernels = kernels,
                           .batch_planes = (int)divide_up(chunk_planes, batches),
                           .pitch = pitch};
    fused->field_stride = fused->batch_planes * plane;
    fused->inputs = pool_take(pool, plane_bytes * fused->batch_planes);
    if (fused->inputs)
        fused->products = element_at(setup, fused->inputs,
                                     first_product_slot(&setup->system) * fused->field_stride);
    if (!grid->is_2d)
        TRY(line_roots(setup, column_shape(grid->n[Y], setup->precision), pool, &fused->y_roots));
    return line_roots(setup, real_line_shape(line_points(grid)), pool, &fused->z_roots);
}

/* In two dimensions, each product is a term. */
static Status copy_lines(const FusedPlanes *fused, Pass pass, const Rows *rows, int planes,
                         int count)
{
    const Setup *setup = fused->setup;
    const FoldCopy copy = {.rows = *rows,
                           .lines = pass == Y_INVERSE ? fused->inputs : fused->products,
                           .field_stride = fused->field_stride,
                           .pitch = fused->pitch,
                           .cut = setup->modes.cut[Y]};
    return (pass == Y_INVERSE ? unfold_lines : fold_lines)(
        setup->device, setup->precision, (Index){count, planes, copy.cut + 1}, &copy);
}

static YPass y_pass(const FusedPlanes *fused, const Rows *rows, int planes, void *batch)
{
    return (YPass){.modes = fused->setup->modes,
                   .rows = *rows,
                   .planes = planes,
                   .batch = batch,
                   .field_stride = fused->field_stride,
                   .roots = fused->y_roots};
}

static Status y_inverse(void *self, const Rows *rows, int planes, int input_count)
{
    const FusedPlanes *fused = self;
    if (fused->setup->modes.grid.is_2d)
        return copy_lines(fused, Y_INVERSE, rows, planes, input_count);
    const YPass pass = y_pass(fused, rows, planes, fused->inputs);
    return fused_launch(fused->setup, fused->kernels, Y_INVERSE, 0, (int64_t)planes * fused->pitch,
                        input_count, &pass);
}

static Status z_products(void *self, const System *system, int planes, CflSearch cfl,
                         const Batch *velocity)
{
    const FusedPlanes *fused = self;
    ZPass pass = {.inputs = fused->inputs,
                  .products = fused->products,
                  .field_stride = fused->field_stride,
                  .lines = planes * lines_per_plane(&fused->setup->modes.grid),
                  .pitch = fused->pitch,
                  .roots = fused->z_roots};
    pass.cfl_rate = cfl.largest;
    pass.x_inverse_spacing = cfl.x_inverse_spacing;
    pass.plane_lines = lines_per_plane(&fused->setup->modes.grid);
    if (velocity) {
        pass.velocity = velocity->values;
        pass.velocity_stride = velocity->field_stride;
    }
    for (int i = 0; i < system->group_count; i++) {
        pass.group = system->groups[i];
        TRY(fused_launch(fused->setup, fused->kernels, Z_PRODUCTS, pass.group.coupling, pass.lines,
                         1, &pass));
    }
    return OK;
}

/* Returns their count. */
static int list_chains(const System *system, Chain *chains)
{
    int count = 0;
    for (int i = 0; i < system->term_count; i++) {
        const Term term = system->terms[i];
        if (term.paired && i > 0 && system->terms[i - 1].last == term.last - 1)
            chains[count - 1].product_count++;
        else
            chains[count++] = (Chain){term.last - term.paired, 1 + term.paired, i};
    }
    return count;
}

static Status y_forward(void *self, const Rows *rows, int planes)
{
    const FusedPlanes *fused = self;
    const System *system = &fused->setup->system;
    if (fused->setup->modes.grid.is_2d)
        return copy_lines(fused, Y_FORWARD, rows, planes, system->term_count);
    YPass pass = y_pass(fused, rows, planes, fused->products);
    const int chains = list_chains(system, pass.chains);
    return fused_launch(fused->setup, fused->kernels, Y_FORWARD, 0, (int64_t)planes * fused->pitch,
                        chains, &pass);
}

const PlanePasses fused_plane_passes = {y_inverse, z_products, y_forward};
