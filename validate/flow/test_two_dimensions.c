/* Flows without a z. A side of 52 points has two rows of modes, and the second is mostly padding.
 */
#include "shared.h"
#include "solver/fourier/spectrum.h"
#include "solver/statistics/shell_sums.h"

enum { NX = 14, NY = 52, POINTS = NX * NY, MAX_SHELLS = 64 };

static FlowSettings plane(void)
{
    FlowSettings settings = in_2d(settings_for(NX, NY, 1));
    settings.grid.length[Y] = 15;
    return settings;
}

static Means drift(SchemeKind scheme, int steps)
{
    FlowSettings settings = plane();
    settings.scheme = scheme;
    settings.step = 0.5 / steps;
    Flow *flow = flow_from_noise(MPI_COMM_WORLD, &settings);
    const Means before = means_of(flow);
    advance_to(flow, 0.5);
    const Means after = means_of(flow);
    assert_true(fabs(after.integral_scale / before.integral_scale - 1) > 1e-4);
    flow_destroy(flow);
    return (Means){.energy = after.energy - before.energy,
                   .enstrophy = after.enstrophy - before.enstrophy};
}

static void inviscid_noise_keeps_its_energy_and_its_enstrophy(void **state)
{
    (void)state;
    for (SchemeKind scheme = RK4; scheme <= RK3; scheme++) {
        const Means coarse = drift(scheme, 24);
        const Means fine = drift(scheme, 48);
        assert_order(coarse.energy, fine.energy, order_of(scheme));
        assert_order(coarse.enstrophy, fine.enstrophy, order_of(scheme));
    }
}

static double vortices(const void *context, int field, const double x[3])
{
    const double size = exp(-2 * 0.1 * *(const double *)context);
    return size * (field == X ? sin(x[X]) * cos(x[Y]) : -cos(x[X]) * sin(x[Y]));
}

static double orszag_tang(const void *context, int field, const double x[3])
{
    (void)context;
    return (double[]){-sin(x[Y]), sin(x[X]), -sin(x[Y]), sin(2 * x[X])}[field];
}

static void the_named_starts_and_the_scales_are_as_defined(void **state)
{
    (void)state;
    FlowSettings settings = in_2d(settings_for(NX, NY, 1));
    settings.physics.viscosity = 0.1;
    Flow *flow = flow_from_name(MPI_COMM_WORLD, &settings, TAYLOR_GREEN);
    /* |k|² = 2, u'² = 1/4, <ω²> = 1 and <|grad ω|²> = 2. */
    const Means means = means_of(flow);
    assert_near(means.integral_scale, sqrt(2), 1e-14);
    assert_near(means.taylor_scale, sqrt(2), 1e-14);
    assert_near(means.enstrophy_dissipation, 0.2, 1e-14);
    assert_near(means.kolmogorov_scale, pow(1e-3 / 0.2, 1. / 6), 1e-14);
    advance_to(flow, 1);
    assert_near(error_against(flow, vortices, &flow->now.time), 0, 1e-14);
    flow_destroy(flow);

    settings.physics.magnetic.present = true;
    flow = flow_from_name(MPI_COMM_WORLD, &settings, ORSZAG_TANG);
    assert_near(error_against(flow, orszag_tang, NULL), 0, 1e-14);
    flow_destroy(flow);
}

/* Modes that were not those of a real field, or padding, would hold energy that the points lack. */
static void assert_real(Flow *flow)
{
    double *u = physical_fields(flow, flow->state);
    double energy = 0;
    for (int i = 0; i < 2 * POINTS; i++)
        energy += u[i] * u[i] / 2 / POINTS;
    const Means means = means_of(flow);
    assert_near(means.energy / energy, 1, sqrt(2 * POINTS) * precision_epsilon(DOUBLE));
    assert_near(means.divergence, 0, 4 * precision_epsilon(DOUBLE));
    free(u);
}

static void a_spectrum_fills_each_shell_with_a_real_field(void **state)
{
    (void)state;
    const FlowSettings settings = plane();
    Flow *flow = flow_at_rest(MPI_COMM_WORLD, &settings);
    const Spectrum flat = {.points = (SpectrumPoint[]){{0.1, 0.01}, {100, 0.01}}, .count = 2};
    assert_ok(flow_start_spectrum(flow, VELOCITY_FIELD, &flat, 5));
    double sums[MAX_SHELLS];
    assert_ok(shell_sums(flow, flow->state, flow->state, 2, sums));
    for (int shell = 0; shell < shell_count(&flow->modes); shell++)
        assert_near(sums[shell], shell > 0 && shell <= 17 ? 0.02 * 2 * PI / 15 : 0, 1e-16);
    assert_near(means_of(flow).energy, 17 * 0.01 * 2 * PI / 15, 1e-15);
    assert_real(flow);
    flow_destroy(flow);
}

/* Under the first two forces, a flat three-dimensional flow without w is the same flow. */
static void a_forced_flow_is_the_flat_one_of_three_dimensions(void **state)
{
    (void)state;
    for (ForcingKind kind = CONSTANT_POWER; kind <= CONSTANT_ENERGY; kind++) {
        FlowSettings settings = plane();
        settings.physics.viscosity = 0.02;
        settings.forcing = (Forcing){.kind = kind, .power = 0.1, .band = {2, 7.1}};
        double *fields[2];
        for (int is_2d = 0; is_2d <= 1; is_2d++) {
            settings.grid.is_2d = settings.physics.is_2d = is_2d;
            Flow *flow = flow_from_noise(MPI_COMM_WORLD, &settings);
            if (!is_2d)
                assert_ok(device_zero(flow->device, flow_field(flow, flow->state, Z),
                                      modes_per_field(&flow->modes) * complex_bytes(DOUBLE)));
            assert_ok(fourier_start_forces(flow));
            advance_to(flow, 1);
            fields[is_2d] = physical_fields(flow, flow->state);
            flow_destroy(flow);
        }
        /* Some 40 stages round differently. */
        assert_near(relative_distance(fields[0], fields[1], (size_t)2 * POINTS), 0,
                    40 * precision_epsilon(DOUBLE));
        free(fields[0]);
        free(fields[1]);
    }
}

static void random_fields_are_real_and_the_same_on_any_ranks(void **state)
{
    (void)state;
    FlowSettings settings = plane();
    settings.forcing =
        (Forcing){.kind = RANDOM_FORCE, .power = 0.1, .correlation_time = 0.5, .band = {1, 50}};
    double *fields[2];
    for (int alone = 0; alone <= 1; alone++) {
        Flow *flow = flow_at_rest(alone ? MPI_COMM_SELF : MPI_COMM_WORLD, &settings);
        assert_ok(flow_add_noise(flow, 0.2, 4));
        assert_near(means_of(flow).energy, 0.02, 1e-16);
        assert_ok(fourier_start_forces(flow));
        advance_to(flow, 0.3);
        assert_real(flow);
        fields[alone] = physical_fields(flow, flow->state);
        flow_destroy(flow);
    }
    assert_memory_equal(fields[0], fields[1], sizeof(double[2][POINTS]));
    free(fields[0]);
    free(fields[1]);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(inviscid_noise_keeps_its_energy_and_its_enstrophy),
        cmocka_unit_test(the_named_starts_and_the_scales_are_as_defined),
        cmocka_unit_test(a_spectrum_fills_each_shell_with_a_real_field),
        cmocka_unit_test(a_forced_flow_is_the_flat_one_of_three_dimensions),
        cmocka_unit_test(random_fields_are_real_and_the_same_on_any_ranks),
    };
    return RUN_TESTS(argc, argv, tests);
}
