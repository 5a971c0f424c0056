/* What the tests of this folder share. */
#pragma once

#include "solver/fourier/prescribed.h"
#include "support/flows.h"

#include <stdlib.h>

/* Halving the step must divide an error by 2^order. The next term of the error is smaller by about
 * step × frequency, which is under 0.1 here. An error of a higher order passes too. */
static inline void assert_order(double coarse, double fine, double order)
{
    assert_near(fmin(log2(fabs(coarse / fine)), order), order, 0.2);
    assert_true(isfinite(coarse / fine)); /* fmin drops a NaN */
}

static inline double order_of(SchemeKind scheme)
{
    return scheme == RK4 ? 4 : 3;
}

/* The same flow without its z, and without what needs one. */
static inline FlowSettings in_2d(FlowSettings settings)
{
    Physics *physics = &settings.physics;
    settings.grid.n[Z] = 1;
    settings.grid.is_2d = physics->is_2d = true;
    physics->rotation[X] = physics->rotation[Y] = physics->rotation[Z] = 0;
    physics->magnetic.mean[Z] = 0;
    for (int i = 0; i < physics->scalar_count; i++)
        physics->scalars[i].gradient[Z] = 0;
    return settings;
}

static inline Flow *flow_at_rest(MPI_Comm comm, const FlowSettings *settings)
{
    Flow *flow = NULL;
    assert_ok(flow_create(comm, &test_device, settings, &flow));
    return flow;
}

typedef struct {
    const FlowSettings *settings;
    PointValue value;
    const void *context;
} ForceFormula;

static inline Status read_force(void *context, int field, Slab planes, void *values)
{
    const ForceFormula *formula = context;
    const Grid *grid = &formula->settings->grid;
    const Precision precision = formula->settings->precision;
    const int64_t plane = (int64_t)grid->n[Y] * grid->n[Z];
    void *host = malloc(planes.count * plane * sizeof(double) + 1);
    for (int64_t i = 0; i < planes.count * plane; i++) {
        const int64_t at[3] = {planes.first + i / plane, i % plane / grid->n[Z], i % grid->n[Z]};
        double x[3];
        for (int axis = X; axis <= Z; axis++)
            x[axis] = (double)at[axis] * grid->length[axis] / grid->n[axis];
        if (precision == DOUBLE)
            ((double *)host)[i] = formula->value(formula->context, field, x);
        else
            ((float *)host)[i] = (float)formula->value(formula->context, field, x);
    }
    const Status status =
        device_copy_now(&test_device, values, host, planes.count * plane * real_bytes(precision));
    free(host);
    return status;
}

static inline void set_force(Flow *flow, PointValue value, const void *context,
                             const char *modulation)
{
    Expression *formula = NULL;
    if (modulation)
        assert_ok(expression_create(modulation, (Scope){.variables = "xyzt"}, &formula));
    ProjectionLoss removed[MAX_FIELDS] = {{0}};
    assert_ok(flow_set_force(
        flow, (FieldSource){~0U, read_force, &(ForceFormula){&flow->settings, value, context}},
        formula, removed));
    assert_ok(fourier_start_forces(flow));
}

/* It has a mean, a divergence and every mode. */
static inline double rough_force(const void *context, int field, const double x[3])
{
    (void)context;
    return fmod(1 + field + x[X] * (2 + x[Y]) + x[Z] * x[Z], 1.3) - 0.5;
}
