#include "spectral/pipeline/fused/x.h"

#include "spectral/pipeline/fused/arguments.h"
#include "spectral/pipeline/fused/line_shape.h"

#include <string.h>

Status fused_x_open(FusedX *fused, const Setup *setup, const FusedKernels *kernels, Pool *pool)
{
    *fused = (FusedX){.setup = setup, .kernels = kernels};
    return line_roots(setup, column_shape(setup->modes.grid.n[X], setup->precision), pool,
                      &fused->roots);
}

static int64_t column_count(const Setup *setup)
{
    return (int64_t)setup->modes.rows.count * setup->modes.pitch;
}

static Status inverse(void *self, const Operands *fields, const Trip *trip)
{
    const FusedX *fused = self;
    const Setup *setup = fused->setup;
    XInverse pass = {.modes = setup->modes,
                     .fields = *fields,
                     .phases = setup->phases,
                     .columns = setup->columns,
                     .roots = fused->roots,
                     .summands = setup->tables->summands};
    memcpy(pass.sums, trip->columns, sizeof pass.sums);
    TRY(fused_launch(setup, fused->kernels, X_INVERSE, PLAIN_KERNEL, column_count(setup),
                     trip->plain_columns, &pass));
    pass.first = trip->plain_columns;
    return pass.first == trip->column_count
               ? OK
               : fused_launch(setup, fused->kernels, X_INVERSE, SUMMING_KERNEL, column_count(setup),
                              trip->column_count - pass.first, &pass);
}

static Status forward(void *self, const Update *update)
{
    const FusedX *fused = self;
    const Setup *setup = fused->setup;
    const XForward pass = {*update, setup->columns, fused->roots};
    return fused_launch(setup, fused->kernels, X_FORWARD, update->equation.fingerprint,
                        column_count(setup), 1, &pass);
}

static Status to_modes(void *self, const ToModes *work, int count)
{
    const FusedX *fused = self;
    const Setup *setup = fused->setup;
    const XToModes pass = {setup->modes, *work, setup->phases, setup->columns, fused->roots};
    return fused_launch(setup, fused->kernels, X_FORWARD, PLAIN_KERNEL, column_count(setup), count,
                        &pass);
}

const XPasses fused_x_passes = {inverse, forward, to_modes};
