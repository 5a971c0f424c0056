#include "support/flows.h"

#include "platform/base/random.h"
#include "solver/fourier/basis.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

FlowSettings settings_for(int nx, int ny, int nz)
{
    return (FlowSettings){.basis = &fourier_basis,
                          .grid = {.n = {nx, ny, nz}, .length = {2 * PI, 2 * PI, 2 * PI}},
                          .tolerance = 2e-4,
                          .cfl = 1.2};
}

FlowSettings settings_on(Grid grid)
{
    FlowSettings settings = settings_for(1, 1, 1);
    settings.grid = grid;
    return settings;
}

Physics all_the_physics(void)
{
    return (Physics){.viscosity = 0.01,
                     .hyperviscosity = {2, 1e-7, false},
                     .rotation = {0.3, -0.2, 0.5},
                     .buoyancy = {.present = true, .frequency = 0.8, .diffusivity = 0.02},
                     .magnetic = {true, 0.015, {0.1, 0.2, -0.3}},
                     .scalar_count = 2,
                     .scalars = {{.name = "dye", .diffusivity = 0.005, .gradient = {0.5, -1, 0.25}},
                                 {.name = "salt", .diffusivity = 0.03}}};
}

Physics all_the_physics_in_2d(void)
{
    Physics physics = all_the_physics();
    physics.is_2d = physics.hyperviscosity.acts_on_all = true;
    physics.drag = 0.05;
    physics.hypoviscosity = (Hypoviscosity){1, 0.02};
    physics.rotation[X] = physics.rotation[Y] = physics.rotation[Z] = 0;
    physics.magnetic.mean[Z] = physics.scalars[0].gradient[Z] = 0;
    return physics;
}

static size_t plane_points(const Grid *grid)
{
    return (size_t)grid->n[Y] * grid->n[Z];
}

static double value_at(const Grid *grid, PointValue value, const void *context, int field,
                       size_t point)
{
    double position[3];
    for (int axis = Z; axis >= X; axis--) {
        position[axis] = (double)(point % grid->n[axis]) * grid->length[axis] / grid->n[axis];
        point /= grid->n[axis];
    }
    return value(context, field, position);
}

typedef struct {
    const FlowSettings *settings;
    PointValue value;
    const void *context;
} PointFormula;

static Status read_formula(void *context, int field, Slab planes, void *values)
{
    const PointFormula *formula = context;
    const Grid *grid = &formula->settings->grid;
    const Precision precision = formula->settings->precision;
    const size_t count = planes.count * plane_points(grid);
    void *host = malloc(count * sizeof(double) + 1);
    for (size_t i = 0; i < count; i++) {
        const double value = value_at(grid, formula->value, formula->context, field,
                                      planes.first * plane_points(grid) + i);
        if (precision == DOUBLE)
            ((double *)host)[i] = value;
        else
            ((float *)host)[i] = (float)value;
    }
    const Status status =
        device_copy_now(&test_device, values, host, count * real_bytes(precision));
    free(host);
    return status;
}

Flow *flow_from_formula(MPI_Comm comm, const FlowSettings *settings, PointValue value,
                        const void *context)
{
    Flow *flow = NULL;
    assert_ok(flow_create(comm, &test_device, settings, &flow));
    assert_ok(flow_start_from(
        flow, (FieldSource){~0U, read_formula, &(PointFormula){settings, value, context}}));
    return flow;
}

static double noise(const void *context, int field, const double position[3])
{
    (void)context;
    uint64_t key = field;
    for (int axis = X; axis <= Z; axis++)
        key = random_key(key, llround(position[axis] * 1e6));
    return (random_uniform(key) - 0.5) * sqrt(27. / 8);
}

Flow *flow_from_noise(MPI_Comm comm, const FlowSettings *settings)
{
    return flow_from_formula(comm, settings, noise, NULL);
}

Flow *flow_from_name(MPI_Comm comm, const FlowSettings *settings, NamedStart start)
{
    Flow *flow = NULL;
    assert_ok(flow_create(comm, &test_device, settings, &flow));
    assert_ok(flow_start_named(flow, start));
    return flow;
}

void advance_to(Flow *flow, double time)
{
    while (flow->now.time < time)
        assert_ok(flow_step(flow, time));
}

void step_with_residuals(Flow *flow, double until, double residuals[MAX_FIELDS])
{
    flow->settings.finds_residuals = true;
    flow->diagnostics.shortest_check = DBL_MIN;
    assert_ok(flow_step(flow, until));
    assert_near(flow->diagnostics.shortest_check, 0, 0);
    memcpy(residuals, flow->diagnostics.residuals, sizeof flow->diagnostics.residuals);
}

Means means_of(Flow *flow)
{
    Means means;
    assert_ok(flow_means(flow, &means));
    return means;
}

size_t physical_count(const FlowSettings *settings)
{
    return field_count(&settings->physics) * grid_points(&settings->grid);
}

typedef struct {
    const FlowSettings *settings;
    double *field;
} Gathering;

static Status gather(void *context, const Batch *batch)
{
    const Gathering *gathering = context;
    const Precision precision = gathering->settings->precision;
    const size_t points = plane_points(&gathering->settings->grid);
    const size_t count = batch->planes.count * points;
    void *host = malloc(count * sizeof(double) + 1);
    const Status status =
        device_copy_now(&test_device, host, batch->values, count * real_bytes(precision));
    for (size_t i = 0; i < count; i++)
        gathering->field[batch->planes.first * points + i] =
            precision == DOUBLE ? ((double *)host)[i] : ((float *)host)[i];
    free(host);
    return status;
}

double *physical_fields(Flow *flow, void *fields)
{
    const FlowSettings *settings = &flow->settings;
    double *values = calloc(physical_count(settings), sizeof *values);
    for (int field = 0; field < field_count(&settings->physics); field++) {
        Gathering gathering = {settings, values + field * grid_points(&settings->grid)};
        const PlaneLoop loop = {.from = flow_field(flow, fields, field),
                                .from_count = 1,
                                .callback = gather,
                                .context = &gathering};
        assert_ok(pipeline_each_plane(flow->pipeline, &loop));
    }
    MPI_Allreduce(MPI_IN_PLACE, values, (int)physical_count(settings), MPI_UINT64_T, MPI_BOR,
                  flow->comm);
    return values;
}

double error_against(Flow *flow, PointValue value, const void *context)
{
    const Grid *grid = &flow->settings.grid;
    const size_t points = grid_points(grid);
    double *values = physical_fields(flow, flow->state);
    double error = 0;
    for (size_t i = 0; i < physical_count(&flow->settings); i++)
        error = larger(
            error, fabs(values[i] - value_at(grid, value, context, (int)(i / points), i % points)));
    free(values);
    return error;
}

double relative_distance(const double *a, const double *b, size_t count)
{
    double difference = 0;
    double size = 0;
    for (size_t i = 0; i < count; i++) {
        difference += (a[i] - b[i]) * (a[i] - b[i]);
        size += b[i] * b[i];
    }
    return sqrt(difference / size);
}
