#include "spectral/pipeline/cosine_x.h"

#include "spectral/pipeline/cosine_kernels.h"

#include <stdlib.h>

static Status fill_tables(const CosineX *cosine, const Setup *setup, void *host)
{
    const Grid *grid = &setup->modes.grid;
    const int nx = grid->n[X];
    for (int part = 0; part < 2 * nx; part++) {
        const int m = part / 2;
        const double value = (part % 2 == 0 ? cos : sin)(PI * m / (2 * nx));
        if (setup->precision == DOUBLE)
            ((double *)host)[part] = value;
        else
            ((float *)host)[part] = (float)value;
    }
    return device_copy_now(setup->device, cosine->phases, host,
                           nx * complex_bytes(setup->precision));
}

Status cosine_x_open(CosineX *cosine, const UnfusedX *unfused, const FusedX *fused, Pool *pool)
{
    const Setup *setup = fused ? fused->setup : unfused->setup;
    const int nx = setup->modes.grid.n[X];
    *cosine = (CosineX){.setup = setup, .unfused = unfused, .fused = fused};
    cosine->phases = pool_take(pool, nx * complex_bytes(setup->precision));
    if (!setup->device || pool->status != OK)
        return pool->status;
    void *host = malloc(nx * complex_bytes(DOUBLE));
    const Status status =
        host ? fill_tables(cosine, setup, host) : FAIL(FAILED, "out of host memory");
    free(host);
    return status;
}

static Status transform_rows(const UnfusedX *unfused, int direction, const CosineRows *rows,
                             int count)
{
    const Setup *setup = unfused->setup;
    const Index places = {count, setup->modes.grid.n[X], setup->modes.count[Z]};
    const Index degrees = {count, setup->modes.count[X], setup->modes.count[Z]};
    TRY((direction == INVERSE ? cosine_from_series : cosine_from_columns)(
        setup->device, setup->precision, places, rows));
    TRY(local_plan_run(unfused->plans[direction], rows->buffer, rows->buffer, setup->plan_work));
    return direction == INVERSE ? cosine_to_columns(setup->device, setup->precision, places, rows)
                                : cosine_to_series(setup->device, setup->precision, degrees, rows);
}

static Status transform(const CosineX *cosine, int direction, void *fields, int count)
{
    const Setup *setup = cosine->setup;
    const Modes *modes = &setup->modes;
    const CosinePass pass = {.modes = *modes,
                             .fields = fields,
                             .columns = setup->columns,
                             .phases = cosine->phases,
                             .scale = forward_scale(&modes->grid),
                             .roots = cosine->fused ? cosine->fused->roots : NULL};
    if (cosine->fused)
        return fused_launch(setup, cosine->fused->kernels,
                            direction == INVERSE ? X_INVERSE : X_FORWARD, PLAIN_KERNEL,
                            (int64_t)modes->rows.count * modes->pitch, count, &pass);
    const RowGroup *group = &cosine->unfused->group;
    CosineRows rows = {.pass = pass, .buffer = group->values, .place_stride = group->x_stride};
    for (rows.field = 0; rows.field < count; rows.field++)
        for (rows.first_row = 0; rows.first_row < modes->rows.count; rows.first_row += group->width)
            TRY(transform_rows(cosine->unfused, direction, &rows,
                               MIN(group->width, modes->rows.count - rows.first_row)));
    return OK;
}

/* Between walls the columns are the fields themselves. */
static Status inverse(void *self, const Operands *fields, const Trip *trip)
{
    if (trip->plain_columns < trip->column_count)
        return FAIL(BAD_INPUT, "formulas of the fields do not work between walls");
    return transform(self, INVERSE, (void *)fields->state, trip->column_count);
}

static Status to_modes(void *self, const ToModes *work, int count)
{
    return transform(self, FORWARD, work->fields, count);
}

const XPasses cosine_x_passes = {.inverse = inverse, .to_modes = to_modes};
