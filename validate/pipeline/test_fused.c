/* The fused kernels against the library path, on broadband noise. */
#include "support/flows.h"

#include "base/random.h"
#include "pipeline/fused/sides.h"

#include <math.h>
#include <stdlib.h>

/* Random modes, straight into the state: far quicker than noise made point by point. */
static void fill_with_noise(Flow *flow)
{
    const Modes *modes = &flow->modes;
    const size_t count = 2 * modes_per_field(modes) * field_count(&flow->settings.physics);
    const double size = 1 / sqrt((double)modes_per_field(modes));
    void *host = malloc(count * sizeof(double));
    for (size_t i = 0; i < count; i++) {
        const bool is_padding = (int)(i / 2 % modes->pitch) >= modes->count[Z];
        const double value = is_padding ? 0 : size * (random_uniform(scramble(i)) - 0.5);
        if (flow->settings.precision == DOUBLE)
            ((double *)host)[i] = value;
        else
            ((float *)host)[i] = (float)value;
    }
    assert_ok(device_copy_now(&test_device, flow->state, host,
                              count * real_bytes(flow->settings.precision)));
    assert_ok(flow_make_hermitian(flow));
    free(host);
}

static double *copy_of(const Flow *flow, const void *fields, size_t count)
{
    const Precision precision = flow->settings.precision;
    void *host = malloc(count * real_bytes(precision));
    assert_ok(device_copy_now(&test_device, host, fields, count * real_bytes(precision)));
    if (precision == DOUBLE)
        return host;
    double *values = malloc(count * sizeof *values);
    for (size_t i = 0; i < count; i++)
        values[i] = ((float *)host)[i];
    free(host);
    return values;
}

typedef struct {
    double *advection, *state;
    size_t count;
    double time;
} Result;

static Result one_step(FlowSettings settings, Path path)
{
    settings.path = path;
    Flow *flow = NULL;
    assert_ok(flow_create(MPI_COMM_WORLD, &test_device, &settings, &flow));
    fill_with_noise(flow);
    Result result = {.count = 2 * modes_per_field(&flow->modes) * field_count(&settings.physics)};
    assert_ok(flow_advection(flow));
    result.advection = copy_of(flow, flow->rate, result.count);
    assert_ok(flow_step(flow, INFINITY));
    result.state = copy_of(flow, flow->state, result.count);
    result.time = flow->now.time;
    flow_destroy(flow);
    return result;
}

/* A transform of n points errs by under epsilon × log2(n) of the norm. Each path takes one each
 * way, and a step at a CFL number near 1 moves the state by about its own norm. */
static void expect_agreement(FlowSettings settings)
{
    settings.scheme = RK3;
    settings.cfl = 0.6;
    const Result fused = one_step(settings, PATH_FUSED);
    const Result library = one_step(settings, PATH_LIBRARY);
    const double tolerance =
        4 * precision_epsilon(settings.precision) * log2((double)grid_points(&settings.grid));
    assert_near(relative_distance(fused.advection, library.advection, fused.count), 0, tolerance);
    assert_near(relative_distance(fused.state, library.state, fused.count), 0, tolerance);
    assert_near(fused.time / library.time, 1, tolerance);
    free(fused.advection);
    free(fused.state);
    free(library.advection);
    free(library.state);
}

static void try_sides(int longest, const int *axes, int axis_count, Physics physics)
{
    for (int side = SHORTEST_FAST_SIDE; side <= longest;
         side = side % 3 ? side / 2 * 3 : side / 3 * 4)
        for (int i = 0; i < axis_count; i++)
            for (Precision precision = DOUBLE; precision <= SINGLE; precision++) {
                FlowSettings settings = settings_for(64, 64, 64);
                settings.grid.n[axes[i]] = side;
                for (int axis = X; axis <= Z; axis++) /* every derivative carries a like weight */
                    settings.grid.length[axis] = settings.grid.n[axis] * (0.1 + 0.02 * axis);
                settings.precision = precision;
                settings.physics = physics;
                settings.path = PATH_FUSED;
                /* An A100's shared memory, for one, is too small for 4096 in double. */
                if (true)
                    expect_agreement(settings);
                else
                    assert_fails(flow_check_settings(&settings, &test_device), BAD_INPUT,
                                 "shared memory");
            }
}

static void every_side_along_each_axis(void **state)
{
    (void)state;
    try_sides(LONGEST_FAST_SIDE, (int[]){X, Y, Z}, 3, (Physics){.viscosity = 0.01});
}

/* Only the z pass is compiled anew for other physics. */
static void every_side_along_z_with_all_the_physics(void **state)
{
    (void)state;
    Physics physics = all_the_physics();
    physics.scalar_count = 1;
    try_sides(LONGEST_FAST_SIDE, (int[]){Z}, 1, physics);
}

static void other_sides_take_the_library_path(void **state)
{
    (void)state;
    const int sides[] = {48, 80, 144, 6144};
    for (int i = 0; i < COUNT_OF(sides); i++) {
        FlowSettings settings = settings_for(64, sides[i], 64);
        Flow *flow = NULL;
        assert_ok(flow_create(MPI_COMM_WORLD, &test_device, &settings, &flow));
        assert_int_equal(pipeline_path(flow->pipeline), PATH_LIBRARY);
        flow_destroy(flow);
        settings.path = PATH_FUSED;
        assert_fails(flow_create(MPI_COMM_WORLD, &test_device, &settings, &flow), BAD_INPUT,
                     "takes sides");
    }
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_side_along_each_axis),
        cmocka_unit_test(every_side_along_z_with_all_the_physics),
        cmocka_unit_test(other_sides_take_the_library_path),
    };
    return RUN_TESTS(argc, argv, tests);
}
