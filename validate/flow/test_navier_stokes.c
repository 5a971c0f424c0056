/* The solver against exact solutions, conservation laws and published values. */
#include "support/flows.h"

#include <math.h>
#include <stdlib.h>

/* The ABC flow, decayed by the factor in the context. */
static double decayed_abc(const void *context, int field, const double x[3])
{
    const double u[3] = {sin(x[Z]) + cos(x[Y]), sin(x[X]) + cos(x[Z]), sin(x[Y]) + cos(x[X])};
    return *(const double *)context * u[field];
}

/* Its nonlinear term is a gradient and viscosity is exact, so only rounding is left, whatever the
 * step: a few epsilon in each of at most 50 stages. */
static void abc_decays_at_its_exact_rate(void **state)
{
    (void)state;
    for (Precision precision = DOUBLE; precision <= SINGLE; precision++)
        for (SchemeKind scheme = RK4; scheme <= RK3; scheme++) {
            FlowSettings settings = settings_for(9, 11, 14);
            settings.precision = precision;
            settings.scheme = scheme;
            settings.step = 0.1;
            settings.physics.viscosity = 0.3;
            Flow *flow = flow_from_name(MPI_COMM_WORLD, &settings, ABC);
            advance_to(flow, 1);
            const double tolerance = 100 * precision_epsilon(precision);
            assert_near(error_against(flow, decayed_abc, &(double){exp(-0.3)}), 0, tolerance);
            assert_near(means_of(flow).energy, 1.5 * exp(-0.6), tolerance);
            assert_near(means_of(flow).helicity, 3 * exp(-0.6), 2 * tolerance);
            flow_destroy(flow);
        }
}

/* A shear wave on a uniform stream, in a box of 3 × 5 × 7, at the time in the context. */
static double carried_wave(const void *context, int field, const double x[3])
{
    const double time = *(const double *)context;
    const double stream[3] = {0.4, -0.3, 0.2};
    const double k[3] = {2 * PI / 3, -2 * 2 * PI / 5, 3 * 2 * PI / 7};
    const double across[3] = {k[Y] + k[Z], -k[X], -k[X]};
    double phase = 0;
    double k_squared = 0;
    for (int axis = X; axis <= Z; axis++) {
        phase += k[axis] * (x[axis] - stream[axis] * time);
        k_squared += k[axis] * k[axis];
    }
    return stream[field] + 0.1 * across[field] * exp(-0.02 * k_squared * time) * sin(phase);
}

/* The wave turns by 2.13 × 0.01 a step, and rk4 errs by less than that^5 / 120 in each of 50. */
static void a_stream_carries_a_wave_through_an_uneven_box(void **state)
{
    (void)state;
    FlowSettings settings = settings_for(9, 11, 14);
    settings.grid = (Grid){.n = {9, 11, 14}, .length = {3, 5, 7}};
    settings.step = 0.01;
    settings.physics.viscosity = 0.02;
    Flow *flow = flow_from_formula(MPI_COMM_WORLD, &settings, carried_wave, &(double){0});
    advance_to(flow, 0.5);
    assert_near(error_against(flow, carried_wave, &flow->now.time), 0, 50 * pow(0.0213, 5) / 120);
    flow_destroy(flow);
}

static double *noise_after(SchemeKind scheme, int steps)
{
    FlowSettings settings = settings_for(12, 12, 12);
    settings.scheme = scheme;
    settings.step = 1.0 / steps;
    settings.physics.viscosity = 0.05;
    Flow *flow = flow_from_noise(MPI_COMM_WORLD, &settings);
    advance_to(flow, 1);
    double *fields = physical_fields(flow, flow->state);
    flow_destroy(flow);
    return fields;
}

static void each_scheme_shows_its_order(void **state)
{
    (void)state;
    const size_t count = (size_t)3 * 12 * 12 * 12;
    double *exact = noise_after(RK4, 512);
    for (SchemeKind scheme = RK4; scheme <= RK3; scheme++) {
        double *coarse = noise_after(scheme, 32);
        double *fine = noise_after(scheme, 64);
        const double order =
            log2(relative_distance(coarse, exact, count) / relative_distance(fine, exact, count));
        /* The next term of the error is smaller by about step × frequency, which is under 0.1. */
        assert_near(order, scheme == RK4 ? 4 : 3, 0.1);
        free(coarse);
        free(fine);
    }
    free(exact);
}

/* On sides that 3 divides, a cut-off that is one mode too wide aliases. No mode turns by more than
 * 2.1 × cfl in a step, so the scheme itself changes no quadratic mean by more than that^5. */
static void inviscid_noise_conserves_energy_and_helicity(void **state)
{
    (void)state;
    for (int n = 12; n <= 48; n *= 4) {
        FlowSettings settings = settings_for(n, n, n);
        settings.cfl = 0.005;
        Flow *flow = flow_from_noise(MPI_COMM_WORLD, &settings);
        const Means before = means_of(flow);
        for (int step = 0; step < 4; step++)
            assert_ok(flow_step(flow, INFINITY));
        const Means after = means_of(flow);
        const double tolerance = 4 * pow(2.1 * settings.cfl, 5);
        assert_near(after.energy, before.energy, tolerance * before.energy);
        assert_near(after.helicity, before.helicity,
                    tolerance * 2 * sqrt(before.energy * before.enstrophy));
        assert_true(fabs(after.enstrophy / before.enstrophy - 1) > 100 * tolerance);
        flow_destroy(flow);
    }
}

/* Re = 1600 at 512^3: van Rees, Leonard, Pullin and Koumoutsakos, J. Comput. Phys. 230 (2011). */
static void taylor_green_matches_published_values(void **state)
{
    (void)state;
    static const struct {
        double time, energy, enstrophy;
    } published[] = {{0.5, 0.124763794961, 0.384195461625}, {1, 0.124515267367, 0.415054960369}};
    FlowSettings settings = settings_for(48, 48, 48);
    settings.step = 0.025;
    settings.physics.viscosity = 1. / 1600;
    Flow *flow = flow_from_name(MPI_COMM_WORLD, &settings, TAYLOR_GREEN);
    for (int i = 0; i < COUNT_OF(published); i++) {
        advance_to(flow, published[i].time);
        const Means means = means_of(flow);
        /* The flow's rate is about 1, so the scheme errs by less than step^4 = 4e-7 by t = 1, and
         * the energy, which has changed by 0.4%, by that share of it. */
        assert_near(means.enstrophy / published[i].enstrophy, 1, 4e-7);
        assert_near(means.energy / published[i].energy, 1, 0.004 * 4e-7);
    }
    flow_destroy(flow);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(abc_decays_at_its_exact_rate),
        cmocka_unit_test(a_stream_carries_a_wave_through_an_uneven_box),
        cmocka_unit_test(each_scheme_shows_its_order),
        cmocka_unit_test(inviscid_noise_conserves_energy_and_helicity),
        cmocka_unit_test(taylor_green_matches_published_values),
    };
    return RUN_TESTS(argc, argv, tests);
}
