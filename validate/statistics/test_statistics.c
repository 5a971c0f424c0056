/* What holds of any flow's statistics. output/test_statistics.py compares their values with
 * NumPy's.
 */
#include "solver/statistics/derived.h"
#include "solver/statistics/statistics.h"
#include "support/flows.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

static Sample *sample_of(Flow *flow)
{
    Sample *sample = malloc(sizeof *sample);
    statistics_list(&flow->settings, sample);
    sample->values = malloc(sample->width * sizeof(double));
    for (int64_t i = 0; i < sample->width; i++)
        sample->values[i] = NAN;
    assert_ok(statistics_measure(flow, sample));
    for (int64_t i = 0; i < sample->width; i++)
        assert_true(isfinite(sample->values[i]));
    return sample;
}

static void release(Sample *sample)
{
    free(sample->values);
    free(sample);
}

static void expect_same_bits(const FlowSettings *settings)
{
    Flow *alone = flow_from_noise(MPI_COMM_SELF, settings);
    Flow *together = flow_from_noise(MPI_COMM_WORLD, settings);
    Sample *expected = sample_of(alone);
    Sample *found = sample_of(together);
    assert_memory_equal(found->values, expected->values, found->width * sizeof(double));
    release(expected);
    release(found);
    flow_destroy(alone);
    flow_destroy(together);
}

static void the_bits_do_not_depend_on_the_rank_count(void **state)
{
    (void)state;
    /* The second has fewer planes and rows than there may be ranks; the third fills GPU batches. */
    const FlowSettings grids[] = {settings_for(9, 11, 14), settings_for(4, 4, 5),
                                  settings_for(50, 19, 7)};
    for (int i = 0; i < COUNT_OF(grids); i++) {
        FlowSettings settings = grids[i];
        expect_same_bits(&settings);
        settings.precision = SINGLE;
        settings.physics = all_the_physics();
        expect_same_bits(&settings);
        settings.grid.dealias = PHASE_SHIFT;
        expect_same_bits(&settings);
    }
}

static void nor_do_they_in_two_dimensions(void **state)
{
    (void)state;
    /* The first has one row of modes, and the second four. */
    const FlowSettings grids[] = {settings_for(5, 7, 1), settings_for(14, 150, 1)};
    for (int i = 0; i < COUNT_OF(grids); i++) {
        FlowSettings settings = grids[i];
        settings.grid.is_2d = settings.physics.is_2d = true;
        expect_same_bits(&settings);
        settings.precision = SINGLE;
        settings.physics.magnetic.present = true;
        settings.physics.scalar_count = 1;
        expect_same_bits(&settings);
        settings.grid.dealias = PHASE_SHIFT;
        expect_same_bits(&settings);
    }
}

static double *two_steps(const FlowSettings *settings, bool measures)
{
    Flow *flow = flow_from_noise(MPI_COMM_WORLD, settings);
    assert_ok(flow_fix_step(flow));
    for (int step = 0; step < 2; step++) {
        if (measures) {
            release(sample_of(flow));
            assert_ok(flow->basis->pressure(flow));
        }
        assert_ok(flow_step(flow, INFINITY));
    }
    double *fields = physical_fields(flow, flow->state);
    flow_destroy(flow);
    return fields;
}

static void measuring_leaves_the_flow_alone(void **state)
{
    (void)state;
    /* A GPU's fused kernels serve these sides. */
    FlowSettings settings =
        test_device.kind == GPU ? settings_for(64, 96, 64) : settings_for(10, 13, 8);
    const Physics kinds[] = {{.viscosity = 0.01}, all_the_physics()};
    for (int i = 0; i < COUNT_OF(kinds); i++) {
        settings.physics = kinds[i];
        double *plain = two_steps(&settings, false);
        double *measured = two_steps(&settings, true);
        assert_memory_equal(measured, plain, physical_count(&settings) * sizeof(double));
        free(plain);
        free(measured);
    }
}

static void a_flow_at_rest_has_finite_statistics(void **state)
{
    (void)state;
    const FlowSettings settings = settings_for(4, 5, 6);
    Flow *flow = NULL;
    assert_ok(flow_create(MPI_COMM_WORLD, &test_device, &settings, &flow));
    Sample *sample = sample_of(flow);
    assert_near(*sample_values(sample, "transverse_", "flatness"), 0, 0);
    release(sample);
    flow_destroy(flow);
}

static double taylor_green_pressure(const void *context, int field, const double x[3])
{
    (void)context, (void)field;
    return (cos(2 * x[X]) + cos(2 * x[Y])) * (cos(2 * x[Z]) + 2) / 16;
}

static void taylor_green_has_its_exact_pressure(void **state)
{
    (void)state;
    const FlowSettings settings = settings_for(9, 11, 14);
    Flow *flow = flow_from_name(MPI_COMM_WORLD, &settings, TAYLOR_GREEN);
    assert_ok(flow->basis->pressure(flow));
    const size_t bytes = modes_per_field(&flow->modes) * complex_bytes(DOUBLE);
    for (int field = 0; field < 3; field++)
        assert_ok(
            device_copy(&test_device, flow_field(flow, flow->state, field), flow->rate, bytes));
    /* Five transforms of values up to 1, each good to a few roundings. */
    assert_near(error_against(flow, taylor_green_pressure, NULL), 0, 32 * DBL_EPSILON);
    flow_destroy(flow);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_bits_do_not_depend_on_the_rank_count),
        cmocka_unit_test(nor_do_they_in_two_dimensions),
        cmocka_unit_test(measuring_leaves_the_flow_alone),
        cmocka_unit_test(a_flow_at_rest_has_finite_statistics),
        cmocka_unit_test(taylor_green_has_its_exact_pressure),
    };
    return RUN_TESTS(argc, argv, tests);
}
