#include "spectral/pipeline/unfused/x.h"

Status unfused_x_open(UnfusedX *unfused, const Setup *setup, Pool *pool)
{
    *unfused = (UnfusedX){.setup = setup};
    const Modes *modes = &setup->modes;
    RowGroup *group = &unfused->group;
    group->modes = *modes;
    group->width =
        batch_size(setup, false, (int64_t)modes->grid.n[X] * modes->pitch, modes->count[Y]);
    group->x_stride = (int64_t)group->width * modes->pitch + row_skew(setup);
    group->field_stride = modes->grid.n[X] * group->x_stride;
    int groups = 1;
    for (int i = 0; i < setup->stage->equation_count; i++)
        groups = MAX(groups, setup->stage->equations[i].term_count);
    group->values = pool_take(pool, groups * group->field_stride * complex_bytes(setup->precision));
    TRY(pool->status);
    const int64_t columns = setup->kind == GPU ? group->x_stride : modes->count[Z];
    for (int direction = INVERSE; direction <= FORWARD && setup->device; direction++)
        TRY(plan_columns(setup, X, direction, group->x_stride, columns,
                         &unfused->plans[direction]));
    unfused->work_bytes = plans_work_bytes(setup, unfused->plans, group->field_stride);
    return OK;
}

void unfused_x_close(UnfusedX *unfused)
{
    for (int direction = INVERSE; direction <= FORWARD; direction++)
        local_plan_destroy(unfused->plans[direction]);
}

static size_t group_plane_bytes(const UnfusedX *unfused)
{
    return unfused->group.x_stride * complex_bytes(unfused->setup->precision);
}

static bool select_group(UnfusedX *unfused, int number)
{
    RowGroup *group = &unfused->group;
    group->rows = slab_piece((Slab){0, group->modes.rows.count}, group->width, number);
    return group->rows.count > 0;
}

static Index group_modes(const RowGroup *group)
{
    return (Index){group->rows.count, group->modes.count[X], group->modes.count[Z]};
}

/* Between the selected rows of one field of the columns and a slot of the group. Rows that are
 * alike go at once. */
static Status copy_rows(const UnfusedX *unfused, int direction, int field, char *slot)
{
    const Setup *setup = unfused->setup;
    const Slab rows = unfused->group.rows;
    const size_t strides[2] = {setup->columns.plane_stride, group_plane_bytes(unfused)};
    const int at_once = setup->row_places ? 1 : rows.count;
    for (int i = 0; i < rows.count; i += at_once) {
        char *const sides[2] = {row_in_columns(setup, field, rows.first + i),
                                slot + (size_t)i * setup->columns.row_stride};
        const int to = direction == FORWARD;
        const size_t bytes = row_bytes_of(setup, setup->modes.rows.first + rows.first + i);
        TRY(device_copy_rows(setup->device, sides[to], strides[to], sides[!to], strides[!to],
                             at_once * bytes, setup->modes.grid.n[X]));
    }
    return OK;
}

static Status inverse(void *self, const Operands *fields, const Trip *trip)
{
    UnfusedX *unfused = self;
    const Setup *setup = unfused->setup;
    const RowGroup *group = &unfused->group;
    const int nx = setup->modes.grid.n[X];
    for (int field = 0; field < trip->column_count; field++)
        for (int number = 0; select_group(unfused, number); number++) {
            const RowInput copy = {*group,
                                   *fields,
                                   field < trip->plain_columns ? NULL : setup->tables->summands,
                                   trip->columns[field],
                                   field,
                                   setup->phases};
            const Index padded = {group->rows.count, nx, setup->modes.count[Z]};
            TRY(pad_rows(setup->device, setup->precision, padded, &copy));
            TRY(local_plan_run(unfused->plans[INVERSE], group->values, group->values,
                               unfused->setup->plan_work));
            TRY(copy_rows(unfused, INVERSE, field, group->values));
        }
    return OK;
}

/* Transforms the selected rows of one field of the columns into a slot of the group. */
static Status gather_forward(UnfusedX *unfused, int field, int slot)
{
    const RowGroup *group = &unfused->group;
    void *values = element_at(unfused->setup, group->values, slot * group->field_stride);
    TRY(copy_rows(unfused, FORWARD, field, values));
    return local_plan_run(unfused->plans[FORWARD], values, values, unfused->setup->plan_work);
}

static Status forward(void *self, const Update *update)
{
    UnfusedX *unfused = self;
    const Equation *equation = &update->equation;
    for (int group = 0; select_group(unfused, group); group++) {
        RowUpdate rows = {unfused->group, *update, {0}};
        for (int slot = 0; slot < equation->term_count; slot++) {
            rows.slots[equation->terms[slot]] = slot;
            TRY(gather_forward(unfused, equation->terms[slot], slot));
        }
        TRY(update_rows(unfused->setup->device, unfused->setup->precision, group_modes(&rows.group),
                        &rows));
    }
    return OK;
}

static Status to_modes(void *self, const ToModes *work, int count)
{
    UnfusedX *unfused = self;
    const Setup *setup = unfused->setup;
    for (int field = 0; field < count; field++)
        for (int number = 0; select_group(unfused, number); number++) {
            TRY(gather_forward(unfused, work->summand.source + field, 0));
            RowCopy copy = {unfused->group, *work, setup->phases};
            copy.to.fields =
                element_at(setup, work->fields, field * modes_per_field(&setup->modes));
            TRY(cut_rows(setup->device, setup->precision, group_modes(&copy.group), &copy));
        }
    return OK;
}

const XPasses unfused_x_passes = {inverse, forward, to_modes};
