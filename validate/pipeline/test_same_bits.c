/* A flow on all ranks has the bits of the same flow on one. */
#include "support/flows.h"

#include <math.h>
#include <stdlib.h>

static double *two_steps(MPI_Comm comm, const FlowSettings *settings, Means *means)
{
    Flow *flow = flow_from_noise(comm, settings);
    assert_ok(flow_fix_step(flow));
    for (int step = 0; step < 2; step++)
        assert_ok(flow_step(flow, INFINITY));
    *means = means_of(flow);
    double *fields = physical_fields(flow, flow->state);
    flow_destroy(flow);
    return fields;
}

static void expect_same_bits(FlowSettings settings)
{
    settings.physics.viscosity = 0.01;
    settings.scheme = RK3;
    settings.cfl = 0.6;
    Means alone_means;
    double *alone = two_steps(MPI_COMM_SELF, &settings, &alone_means);
    assert_true(isfinite(alone_means.energy) && alone_means.energy > 0);
    /* Auto is direct wherever the MPI allows it. */
    const ExchangeKind exchanges[] = {EXCHANGE_AUTO, EXCHANGE_STAGED};
    for (int i = 0; i < (test_device.kind == GPU ? 2 : 1); i++) {
        settings.exchange = exchanges[i];
        Means means;
        double *together = two_steps(MPI_COMM_WORLD, &settings, &means);
        assert_memory_equal(together, alone, physical_count(&settings) * sizeof(double));
        assert_memory_equal(&means, &alone_means, sizeof means);
        free(together);
    }
    free(alone);
}

static void on_awkward_grids(void **state)
{
    (void)state;
    /* The second has fewer planes and rows than there may be ranks; the others fill GPU batches.
     * The last has lines that cuFFT would pair across its planes. */
    const FlowSettings grids[] = {settings_for(9, 11, 14), settings_for(4, 4, 5),
                                  settings_for(50, 51, 7), settings_for(50, 5, 405),
                                  settings_for(35, 5, 131)};
    for (int i = 0; i < COUNT_OF(grids); i++) {
        FlowSettings settings = grids[i];
        expect_same_bits(settings);
        settings.precision = SINGLE;
        expect_same_bits(settings);
    }
}

static void with_all_the_physics(void **state)
{
    (void)state;
    FlowSettings settings = settings_for(10, 13, 8);
    settings.physics = all_the_physics();
    expect_same_bits(settings);
    settings.physics.magnetic.present = false;
    settings.physics.les = (Les){SMAGORINSKY, 0.17, 0.6};
    expect_same_bits(settings);
}

/* On a GPU, the second grid takes the fused path. Each has four rows of modes. */
static void in_two_dimensions(void **state)
{
    (void)state;
    const FlowSettings grids[] = {settings_for(7, 151, 1), settings_for(20, 160, 1)};
    for (int i = 0; i < COUNT_OF(grids); i++) {
        FlowSettings settings = grids[i];
        settings.grid.is_2d = true;
        settings.physics = all_the_physics_in_2d();
        expect_same_bits(settings);
    }
}

/* On a GPU, the last two take the fused path. */
static void in_a_sphere(void **state)
{
    (void)state;
    const FlowSettings grids[] = {settings_for(9, 15, 22), settings_for(16, 20, 40),
                                  settings_for(18, 96, 1)};
    for (int i = 0; i < COUNT_OF(grids); i++) {
        FlowSettings settings = grids[i];
        settings.grid.dealias = PHASE_SHIFT;
        settings.grid.is_2d = settings.grid.n[Z] == 1;
        settings.physics = settings.grid.is_2d ? all_the_physics_in_2d() : all_the_physics();
        settings.precision = i == 0 ? SINGLE : DOUBLE;
        expect_same_bits(settings);
    }
}

static void on_the_fused_path(void **state)
{
    (void)state;
    if (test_device.kind != GPU)
        skip();
    FlowSettings settings = settings_for(40, 36, 48);
    settings.path = PATH_FUSED;
    expect_same_bits(settings);
    settings.precision = SINGLE;
    settings.physics = all_the_physics();
    expect_same_bits(settings);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(on_awkward_grids),  cmocka_unit_test(with_all_the_physics),
        cmocka_unit_test(in_two_dimensions), cmocka_unit_test(in_a_sphere),
        cmocka_unit_test(on_the_fused_path),
    };
    return RUN_TESTS(argc, argv, tests);
}
