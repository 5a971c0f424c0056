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

static Status inverse(void *self, const void *fields, const StageInput *inputs, int count)
{
    const FusedX *fused = self;
    const Setup *setup = fused->setup;
    XInverse pass = {.modes = setup->modes,
                     .fields = fields,
                     .phases = setup->phases,
                     .columns = setup->columns,
                     .roots = fused->roots};
    memcpy(pass.inputs, inputs, count * sizeof *inputs);
    return fused_launch(setup, fused->kernels, X_INVERSE, 0, column_count(setup), count, &pass);
}

static Status forward(void *self, const Update *update)
{
    const FusedX *fused = self;
    const Setup *setup = fused->setup;
    const XForward pass = {*update, setup->columns, fused->roots};
    return fused_launch(setup, fused->kernels, X_FORWARD, update->equation.law, column_count(setup),
                        1, &pass);
}

static Status to_modes(void *self, void *fields, int count)
{
    const FusedX *fused = self;
    const Setup *setup = fused->setup;
    const XToModes pass = {.modes = setup->modes,
                           .fields = fields,
                           .phases = setup->phases,
                           .columns = setup->columns,
                           .roots = fused->roots,
                           .scale = forward_scale(&setup->modes.grid)};
    return fused_launch(setup, fused->kernels, X_FORWARD, TO_MODES, column_count(setup), count,
                        &pass);
}

const XPasses fused_x_passes = {inverse, forward, to_modes};
