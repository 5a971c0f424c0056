/* The library path's x pass, a group of rows at a time. */
#include "pipeline/library_passes.h"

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

Status library_x_inverse(void *self, const void *fields, int field_count)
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

Status library_x_forward(void *self, const Update *update)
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
