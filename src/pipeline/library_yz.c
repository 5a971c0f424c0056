/* The library path's y and z passes, a batch of planes at a time. */
#include "pipeline/library_passes.h"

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

Status library_y_inverse(void *self, const Rows *rows, int planes, int field_count)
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

static Status multiply_lines(Library *library, int line_count, double *cfl_rate)
{
    const Setup *setup = library->setup;
    const System *system = &setup->system;
    /* On a CPU, the last of an odd number of lines is zipped with its own copy. */
    const Index extent = {1, round_up(line_count, setup->kind == CPU ? 2 : 1),
                          setup->modes.grid.n[Z]};
    LineProducts lines = {.group = system->groups[0],
                          .fields = library->reals,
                          .products = reals_at(library, first_product_slot(system), 0),
                          .field_stride = library->real_stride,
                          .line_length = extent.k};
    lines.cfl_rate = cfl_rate;
    if (cfl_rate)
        TRY(library->kernels->find_cfl_rate[lines.group.coupling](setup->device, extent, &lines));
    for (int group = 0; group < system->group_count; group++) {
        lines.group = system->groups[group];
        TRY(library->kernels->products[lines.group.coupling](setup->device, extent, &lines));
    }
    return OK;
}

Status library_z_products(void *self, int planes, double *cfl_rate)
{
    Library *library = self;
    const System *system = &library->setup->system;
    const int line_count = planes * library->setup->modes.grid.n[Y];
    for (int line = 0; line < line_count; line += library->block_lines) {
        const int lines = lines_in_block(library, line, line_count);
        for (int field = 0; field < system->field_count; field++)
            TRY(along_z(library, INVERSE, lines, spectrum_at(library, field, line),
                        reals_at(library, field, 0)));
        TRY(multiply_lines(library, lines, cfl_rate));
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

Status library_y_forward(void *self, const Rows *rows, int planes)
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
