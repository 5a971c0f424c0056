/* How a step chooses its length, and what a flow takes. */
#include "support/flows.h"

#include <math.h>
#include <stdlib.h>

static double stream(const void *context, int field, const double x[3])
{
    (void)x;
    return ((const double *)context)[field];
}

static void take_steps(Flow *flow, int count)
{
    for (int i = 0; i < count; i++)
        assert_ok(flow_step(flow, INFINITY));
}

static void the_cfl_ceiling_weighs_each_direction_by_its_spacing(void **state)
{
    (void)state;
    const FlowSettings settings = settings_on((Grid){.n = {8, 10, 12}, .length = {1, 2, 4}});
    Flow *flow = flow_from_formula(MPI_COMM_WORLD, &settings, stream, (double[]){1, -2, 3});
    take_steps(flow, 6);
    assert_near(flow->now.last_step, 1.2 / (1 * 8 + 2 * 5 + 3 * 3), 1e-15);
    assert_near(flow->now.last_cfl, 1.2, 1e-15);
    flow_destroy(flow);
}

static void the_steps_up_to_a_goal_are_equal(void **state)
{
    (void)state;
    const FlowSettings settings = settings_on((Grid){.n = {12, 4, 4}, .length = {1, 1, 1}});
    Flow *flow = flow_from_formula(MPI_COMM_WORLD, &settings, stream, (double[]){1, 0, 0});
    advance_to(flow, 1);
    for (int i = 1; i <= 3; i++) {
        assert_ok(flow_step(flow, 1.21));
        assert_near(flow->now.time, 1 + 0.07 * i, 1e-15);
    }
    flow_destroy(flow);
}

/* The weights are the order conditions' null vectors, as NumPy finds them. */
static void gamma_cancels_the_lower_orders(void **state)
{
    (void)state;
    const double expected[3][6] = {{1.41474, -3.26006, 4.23770, -3.55044, 0.73183, 0.42623},
                                   {0, 0.6, -1.6, 1},
                                   {1.5, 0, -4.5, 3}};
    for (int i = 0; i < 3; i++) {
        const Scheme scheme = scheme_of(i == 0 ? RK4 : RK3, &(Grid){.has_walls = i == 2});
        for (int j = 0; j < 6; j++)
            assert_near(scheme.gamma[j], expected[i][j], 1e-5);
    }
}

/* A dye of one mode, on a stream along x. */
static double carried_wave(const void *numbers, int field, const double x[3])
{
    const int *m = numbers;
    return field == X ? 1 : field > Z ? cos(m[X] * x[X] + m[Y] * x[Y] + m[Z] * x[Z]) : 0;
}

/* Neither the stream's size nor an exact decay changes it. A large grid samples its modes, and must
 * find that one wherever it lies. */
static void the_estimate_of_a_wave_is_its_first_neglected_term(void **state)
{
    (void)state;
    const int numbers[][3] = {{1, 0, 0}, {-17, 2, 1}, {13, -9, 11}, {20, 20, 0}};
    for (int i = 0; i < 2 * COUNT_OF(numbers); i++) {
        const int *m = numbers[i / 2];
        FlowSettings settings = i < 2 ? settings_for(8, 8, 8) : settings_for(64, 64, 48);
        settings.scheme = i % 2 ? RK3 : RK4;
        settings.physics.scalar_count = 1;
        settings.physics.scalars[0].diffusivity = 1e-6;
        const double z = 0.1;
        settings.step = z / abs(m[X]);
        Flow *flow = flow_from_formula(MPI_COMM_WORLD, &settings, carried_wave, m);
        take_steps(flow, 1);
        const double expected = i % 2 ? pow(z, 3) / 6 : pow(z, 4) / 24;
        assert_near(flow->diagnostics.row.step_error / expected, 1, 1e-3);
        flow_destroy(flow);
    }
}

static void a_sample_gives_the_same_steps_on_any_ranks(void **state)
{
    (void)state;
    for (int i = 0; i < 3; i++) {
        FlowSettings settings = settings_for(i == 2 ? 200 : 48, i == 2 ? 200 : 40, i == 2 ? 1 : 36);
        settings.grid.dealias = i == 1 ? PHASE_SHIFT : TWO_THIRDS;
        settings.grid.is_2d = settings.physics.is_2d = i == 2;
        double found[2][2];
        for (int alone = 0; alone <= 1; alone++) {
            Flow *flow = flow_from_noise(alone ? MPI_COMM_SELF : MPI_COMM_WORLD, &settings);
            assert_int_equal(flow->sample.set_count, 2);
            take_steps(flow, 7);
            found[alone][0] = flow->now.time;
            found[alone][1] = flow->control.error;
            flow_destroy(flow);
        }
        assert_true(found[0][1] > 1e-5);
        assert_memory_equal(found[0], found[1], sizeof *found);
    }
}

static void steps_land_exactly_and_leave_no_sliver(void **state)
{
    (void)state;
    FlowSettings settings = settings_for(8, 8, 8);
    settings.step = 0.1;
    Flow *flow = flow_from_name(MPI_COMM_WORLD, &settings, TAYLOR_GREEN);
    advance_to(flow, 1); /* ten times 0.1 is less than 1 */
    assert_near(flow->now.time, 1, 0);
    assert_int_equal(flow->now.steps, 10);
    advance_to(flow, 1.25);
    assert_near(flow->now.time, 1.25, 0);
    assert_int_equal(flow->now.steps, 13);
    flow_destroy(flow);
}

static void a_flow_at_rest_soon_steps_straight_to_its_goal(void **state)
{
    (void)state;
    const FlowSettings settings = settings_for(8, 8, 8);
    Flow *flow = flow_from_formula(MPI_COMM_WORLD, &settings, stream, (double[]){0, 0, 0});
    advance_to(flow, 1000);
    assert_in_range(flow->now.steps, 2, 7);
    flow_destroy(flow);
}

/* A uniform buoyancy of 9 gives w = 9 t, exactly, so only the CFL number at each step's end can
 * hold the step. */
static void a_flow_that_speeds_up_keeps_within_the_stability_limit(void **state)
{
    (void)state;
    FlowSettings settings = settings_on((Grid){.n = {8, 10, 12}, .length = {1, 2, 1}});
    settings.physics.buoyancy.present = true;
    Flow *flow = flow_from_formula(MPI_COMM_WORLD, &settings, stream, (double[]){0, 0, 0, 9});
    for (int i = 0; i < 12; i++) {
        assert_ok(flow_step(flow, 3));
        assert_true(9 * flow->now.time * 12 * flow->now.last_step <= 1.6);
    }
    assert_true(flow->now.last_cfl > 1.1);
    assert_near(means_of(flow).energy, pow(9 * flow->now.time, 2) / 2, 1e-13);
    flow_destroy(flow);
}

/* However thin the box is along it. */
static void a_flat_axis_does_not_bound_the_step(void **state)
{
    (void)state;
    const FlowSettings settings = settings_on((Grid){.n = {8, 10, 1}, .length = {1, 2, 0.001}});
    Flow *flow = flow_from_formula(MPI_COMM_WORLD, &settings, stream, (double[]){1, 0, 5});
    take_steps(flow, 6);
    assert_near(flow->now.last_step, 1.2 / 8, 1e-15);
    flow_destroy(flow);
}

static void a_step_too_long_fails_and_names_the_cfl_number(void **state)
{
    (void)state;
    FlowSettings settings = settings_for(16, 16, 16);
    settings.step = 5;
    Flow *flow = flow_from_noise(MPI_COMM_WORLD, &settings);
    Status status = OK;
    while (status == OK && flow->now.steps < 100)
        status = flow_step(flow, INFINITY);
    assert_fails(status, FAILED, "CFL number");
    flow_destroy(flow);
}

static void the_memory_sum_is_what_a_flow_takes(void **state)
{
    (void)state;
    const FlowSettings settings = settings_for(64, 96, 64);
    const size_t before = test_device.allocated;
    Flow *flow = flow_from_name(MPI_COMM_WORLD, &settings, ABC);
    const Bytes bytes = flow_bytes(&settings, test_device.kind, rank_count(MPI_COMM_WORLD));
    if (rank_of(MPI_COMM_WORLD) == 0)
        assert_int_equal(test_device.allocated - before, bytes.device);
    flow_destroy(flow);
    assert_int_equal(test_device.allocated, before);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_cfl_ceiling_weighs_each_direction_by_its_spacing),
        cmocka_unit_test(the_steps_up_to_a_goal_are_equal),
        cmocka_unit_test(gamma_cancels_the_lower_orders),
        cmocka_unit_test(the_estimate_of_a_wave_is_its_first_neglected_term),
        cmocka_unit_test(a_sample_gives_the_same_steps_on_any_ranks),
        cmocka_unit_test(steps_land_exactly_and_leave_no_sliver),
        cmocka_unit_test(a_flow_at_rest_soon_steps_straight_to_its_goal),
        cmocka_unit_test(a_flow_that_speeds_up_keeps_within_the_stability_limit),
        cmocka_unit_test(a_flat_axis_does_not_bound_the_step),
        cmocka_unit_test(a_step_too_long_fails_and_names_the_cfl_number),
        cmocka_unit_test(the_memory_sum_is_what_a_flow_takes),
    };
    return RUN_TESTS(argc, argv, tests);
}
