/* How a step chooses its length, and what a flow takes. */
#include "support/flows.h"

#include <math.h>

static double stream(const void *context, int field, const double x[3])
{
    (void)x;
    return ((const double *)context)[field];
}

static void the_cfl_step_weighs_each_direction_by_its_spacing(void **state)
{
    (void)state;
    FlowSettings settings = settings_for(8, 10, 12);
    settings.grid.length[X] = 1;
    settings.grid.length[Y] = 2;
    settings.grid.length[Z] = 4;
    Flow *flow = flow_from_formula(MPI_COMM_WORLD, &settings, stream, (double[]){1, -2, 3});
    assert_ok(flow_step(flow, 10));
    assert_near(flow->now.time, 1.2 / (1 * 8 + 2 * 5 + 3 * 3), 1e-15);
    assert_near(flow->now.last_cfl, 1.2, 1e-15);
    flow_destroy(flow);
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

static void a_flow_at_rest_steps_straight_to_its_goal(void **state)
{
    (void)state;
    const FlowSettings settings = settings_for(8, 8, 8);
    Flow *flow = flow_from_formula(MPI_COMM_WORLD, &settings, stream, (double[]){0, 0, 0});
    assert_ok(flow_step(flow, 3));
    assert_near(flow->now.time, 3, 0);
    flow_destroy(flow);
}

/* A uniform buoyancy of 9 gives w = 9 t. The box has 25 cells to a unit of length, in all. */
static void buoyancy_bounds_the_step_of_a_flow_at_rest(void **state)
{
    (void)state;
    FlowSettings settings = {.grid = {.n = {8, 10, 12}, .length = {1, 2, 1}}, .cfl = 1.2};
    settings.physics.buoyancy.present = true;
    Flow *flow = flow_from_formula(MPI_COMM_WORLD, &settings, stream, (double[]){0, 0, 0, 9});
    assert_ok(flow_step(flow, 3));
    assert_near(flow->now.time, 1.2 / (2 * sqrt(9 * 25)), 1e-15);
    assert_near(means_of(flow).energy, pow(9 * flow->now.time, 2) / 2, 1e-15);
    flow_destroy(flow);
}

/* However thin the box is along it. The other two axes have 13 cells to a unit of length. */
static void a_flat_axis_does_not_bound_the_step(void **state)
{
    (void)state;
    FlowSettings settings = {.grid = {.n = {8, 10, 1}, .length = {1, 2, 0.001}}, .cfl = 1.2};
    settings.physics.buoyancy.present = true;
    Flow *flow = flow_from_formula(MPI_COMM_WORLD, &settings, stream, (double[]){0, 0, 5, 9});
    assert_ok(flow_step(flow, 3));
    assert_near(flow->now.time, 1.2 / (2 * sqrt(9 * 13)), 1e-15);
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
        cmocka_unit_test(the_cfl_step_weighs_each_direction_by_its_spacing),
        cmocka_unit_test(steps_land_exactly_and_leave_no_sliver),
        cmocka_unit_test(a_flow_at_rest_steps_straight_to_its_goal),
        cmocka_unit_test(buoyancy_bounds_the_step_of_a_flow_at_rest),
        cmocka_unit_test(a_flat_axis_does_not_bound_the_step),
        cmocka_unit_test(a_step_too_long_fails_and_names_the_cfl_number),
        cmocka_unit_test(the_memory_sum_is_what_a_flow_takes),
    };
    return RUN_TESTS(argc, argv, tests);
}
