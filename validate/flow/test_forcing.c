/* Each force against its definition. */
#include "shared.h"
#include "solver/statistics/shell_sums.h"

#include <stdlib.h>
#include <string.h>

static FlowSettings forced(ForcingKind kind, int nx, int ny, int nz)
{
    FlowSettings settings = settings_for(nx, ny, nz);
    settings.physics.viscosity = 0.05;
    settings.forcing =
        (Forcing){.kind = kind, .power = 0.1, .correlation_time = 0.5, .band = {1, 2}, .seed = 7};
    return settings;
}

static Flow *started(Flow *flow)
{
    assert_ok(fourier_start_forces(flow));
    return flow;
}

static void a_band_counts_the_modes_that_it_forces(void **state)
{
    (void)state;
    static const double ranges[][2] = {{1, 2}, {0, 1}, {2, 2}, {1.1, 1.2}, {2.5, 4.1}, {0, 1e9}};
    const Grid grids[] = {{.n = {9, 17, 14}, .length = {2 * PI, 4 * PI, 5}},
                          {.n = {9, 110, 1}, .length = {2 * PI, 60, 1}, .is_2d = true}};
    for (int n = 0; n < 2 * COUNT_OF(ranges); n++) {
        const Grid grid = grids[n % 2];
        const int i = n / 2;
        int64_t count = 0;
        for (int rank = 0; rank < 4; rank++) {
            const Modes modes = modes_of(&grid, DOUBLE, 4, rank);
            const Band band = band_of(&modes, ranges[i]);
            const Index box = modes_extent(&band.box);
            for (int64_t place = 0; place < box.i * box.j * box.k; place++) {
                const Index at = {place / box.k / box.j, place / box.k % box.j, place % box.k};
                count += is_in_band(&band, at) ? (int)mode_multiplicity(&band.box, at) : 0;
                const int64_t row = place_in(&modes, &band.box, at).i;
                assert_true(row >= 0 && row < modes.rows.count);
            }
        }
        const Modes modes = modes_of(&grid, DOUBLE, 1, 0);
        const Band band = band_of(&modes, ranges[i]);
        assert_int_equal(band_mode_count(&band), count);
        assert_int_equal(band_is_empty(&band), count == 0);
        if (ranges[i][1] == 1e9)
            assert_int_equal(count, (grid.is_2d ? 5 * 73 : 5 * 11 * 9) - 1);
    }
    const FlowSettings cube = settings_for(16, 16, 16);
    const Modes modes = modes_of(&cube.grid, DOUBLE, 1, 0);
    const Band band = band_of(&modes, ranges[0]);
    assert_int_equal(band_mode_count(&band), 6 + 12 + 8 + 6);
}

/* The ABC flow lies in the band and keeps its shape, so dE/dt = power - 2νE until the force ends.
 * Its rates are 0.1 at most, and rk4 errs by less than (rate × step)^4. */
static void constant_power_feeds_abc_until_it_ends(void **state)
{
    (void)state;
    for (Precision precision = DOUBLE; precision <= SINGLE; precision++) {
        FlowSettings settings = forced(CONSTANT_POWER, 9, 11, 14);
        settings.precision = precision;
        settings.step = 0.1;
        settings.forcing.until = 0.75;
        Flow *flow = started(flow_from_name(MPI_COMM_WORLD, &settings, ABC));
        assert_near(flow->force.last.injection[VELOCITY_FIELD], 0.1, 0);
        advance_to(flow, 1);
        assert_int_equal(flow->now.steps, 8 + 3);
        assert_near(means_of(flow).energy, (1 + 0.5 * exp(-0.075)) * exp(-0.025),
                    1e-8 + 100 * precision_epsilon(precision));
        assert_near(flow->force.last.injection[VELOCITY_FIELD], 0, 0);
        flow_destroy(flow);
    }
}

static void the_end_of_the_force_leaves_no_sliver(void **state)
{
    (void)state;
    FlowSettings settings = forced(CONSTANT_POWER, 8, 8, 8);
    settings.step = 0.1;
    for (int side = -1; side <= 1; side += 2) {
        settings.forcing.until = nextafter(0.3, side);
        Flow *flow = started(flow_from_name(MPI_COMM_WORLD, &settings, ABC));
        advance_to(flow, 0.3);
        advance_to(flow, 0.4);
        assert_int_equal(flow->now.steps, 4);
        assert_near(flow->force.last.injection[VELOCITY_FIELD], 0, 0);
        flow_destroy(flow);
    }
}

static void constant_energy_holds_the_band(void **state)
{
    (void)state;
    FlowSettings settings = forced(CONSTANT_ENERGY, 9, 11, 14);
    settings.forcing.band[1] = 1.49; /* shell 1 */
    for (int given = 0; given <= 1; given++) {
        settings.forcing.energy = 0.25 * given;
        Flow *flow = flow_from_noise(MPI_COMM_WORLD, &settings);
        double before[16];
        double after[16];
        assert_ok(shell_sums(flow, flow->state, flow->state, 3, before));
        advance_to(started(flow), 1);
        assert_ok(shell_sums(flow, flow->state, flow->state, 3, after));
        assert_near(after[1] / (given ? 0.5 : before[1]), 1, 1e-14);
        flow_destroy(flow);
    }
    /* With no transfer, it makes up for the dissipation, from the start. */
    Flow *flow = started(flow_from_name(MPI_COMM_WORLD, &settings, ABC));
    assert_near(flow->force.last.injection[VELOCITY_FIELD], 2 * 0.05 * 0.25, 1e-15);
    flow_destroy(flow);
}

/* Within a stage, the band's smallest scales decay to less than the least double. The ABC flow has
 * |k| = 1 and an energy of 1.5, and rk4 errs by less than (rate × step)^4. */
static void constant_energy_bears_stiff_damping_in_its_band(void **state)
{
    (void)state;
    FlowSettings settings = forced(CONSTANT_ENERGY, 9, 11, 14);
    settings.physics.hyperviscosity = (Hyperviscosity){.order = 8, .coefficient = 0.001};
    settings.forcing.band[1] = 5;
    settings.step = 0.1;
    Flow *flow = started(flow_from_name(MPI_COMM_WORLD, &settings, ABC));
    advance_to(flow, 0.2);
    assert_near(flow->force.last.injection[VELOCITY_FIELD], 2 * 0.051 * 1.5, pow(0.051 * 0.1, 4));
    flow_destroy(flow);
}

static void a_band_without_energy_is_refused(void **state)
{
    (void)state;
    for (Precision precision = DOUBLE; precision <= SINGLE; precision++)
        for (ForcingKind kind = CONSTANT_POWER; kind <= CONSTANT_ENERGY; kind++) {
            FlowSettings settings = forced(kind, 12, 12, 12);
            settings.precision = precision;
            settings.forcing.band[1] = 1.5; /* Taylor-Green has |k| = sqrt 3 */
            Flow *flows[] = {flow_from_name(MPI_COMM_WORLD, &settings, TAYLOR_GREEN),
                             flow_at_rest(MPI_COMM_WORLD, &settings)};
            for (int i = 0; i < COUNT_OF(flows); i++) {
                assert_fails(fourier_start_forces(flows[i]), BAD_INPUT, "forcing.band");
                flow_destroy(flows[i]);
            }
        }
}

/* So weak a force moves the fluid linearly: u is its integral, and the energy at time t has the
 * mean power × (t - T (1 - exp(-t / T))). The band's 1790 normal variables scatter a mean square by
 * sqrt(2 / 1790) = 3.3%, and the test allows three times that. */
static void the_random_force_has_its_variance_and_its_memory(void **state)
{
    (void)state;
    FlowSettings settings = forced(RANDOM_FORCE, 20, 20, 20);
    settings.physics.viscosity = 0;
    settings.forcing.power = 1e-12;
    settings.forcing.band[1] = 5.9;
    settings.step = 0.05;
    Flow *flow = started(flow_at_rest(MPI_COMM_WORLD, &settings));
    for (int i = 0; i < 3; i++) {
        const double time = 0.2 * pow(4, i);
        advance_to(flow, time);
        assert_near(means_of(flow).energy / (1e-12 * (time + 0.5 * expm1(-time / 0.5))), 1, 0.1);
    }
    flow_destroy(flow);
}

/* After one short step from rest, u is the step times the force. */
static Flow *pushed_once(FlowSettings settings)
{
    settings.physics.viscosity = 0;
    settings.step = 1e-9;
    Flow *flow = started(flow_at_rest(MPI_COMM_WORLD, &settings));
    assert_ok(flow_step(flow, 1));
    return flow;
}

/* Each band has over 800 normal variables even where half are unused, so three standard deviations
 * of a mean square are under 0.15, and those of the relative helicity under 0.08. */
static void every_random_force_has_its_size_and_its_shape(void **state)
{
    (void)state;
    static const double helicities[] = {1, -1, 0.5, 0, 0};
    for (int i = 0; i < COUNT_OF(helicities); i++) {
        FlowSettings settings = forced(RANDOM_FORCE, 32, 32, 32);
        settings.forcing.band[0] = 9.5;
        settings.forcing.band[1] = 10.4;
        settings.forcing.helicity = helicities[i];
        settings.forcing.horizontal = i == 3;
        if (i == 4) {
            settings = in_2d(settings);
            settings.grid =
                (Grid){.n = {128, 128, 1}, .length = {8 * PI, 8 * PI, 1}, .is_2d = true};
            settings.forcing.band[0] = 9;
        }
        Flow *flow = pushed_once(settings);
        const Means means = means_of(flow);
        assert_near(2 * means.energy / 1e-18 / (0.1 / 0.5), 1, 0.15);
        /* The band's width keeps a pure helix's under 1, by half the variance of |k| / 10. */
        assert_near(means.helicity / (2 * sqrt(means.energy * means.enstrophy)), helicities[i],
                    fabs(helicities[i]) == 1 ? 1e-3 : 0.08);
        if (settings.forcing.horizontal) {
            double sums[32];
            const void *w = flow_field(flow, flow->state, Z);
            assert_ok(shell_sums(flow, w, w, 1, sums));
            assert_near(sums[10] / means.energy, 0, pow(4 * precision_epsilon(DOUBLE), 2));
        }
        flow_destroy(flow);
    }
}

/* A step that took no account of the force would go straight to the end. */
static void a_flow_near_rest_takes_steps_that_its_force_allows(void **state)
{
    (void)state;
    for (int i = 0; i < 3; i++) {
        FlowSettings settings = forced(i < 2 ? RANDOM_FORCE : CONSTANT_POWER, 12, 12, 12);
        settings.forcing.correlation_time = i == 0 ? 0.1 : 100;
        settings.forcing.power = 1e4;
        Flow *flow = started(i < 2 ? flow_at_rest(MPI_COMM_WORLD, &settings)
                                   : flow_from_noise(MPI_COMM_WORLD, &settings));
        const double before = means_of(flow).energy;
        double injected = 0;
        for (int step = 0; step < 20; step++) {
            assert_ok(flow_step(flow, 1000));
            assert_true(flow->now.last_step <= 0.301 * settings.forcing.correlation_time);
            injected += flow->now.last_step * flow->force.last.injection[VELOCITY_FIELD];
        }
        const Means means = means_of(flow);
        assert_true(means.energy > 2 * before);
        /* No step errs by more than the tolerance, and less than today's dissipation was lost. */
        assert_near(means.energy - before, injected,
                    20 * 2 * settings.tolerance * means.energy +
                        flow->now.time * means.dissipation);
        flow_destroy(flow);
    }
}

static void the_bits_do_not_depend_on_the_ranks(void **state)
{
    (void)state;
    for (ForcingKind kind = CONSTANT_POWER; kind <= RANDOM_FORCE; kind++) {
        FlowSettings settings = forced(kind, 9, 17, 10);
        settings.physics = all_the_physics();
        settings.forcing.band[1] = 3.2;
        double *fields[2];
        double injections[2];
        for (int alone = 0; alone <= 1; alone++) {
            Flow *flow =
                started(flow_from_noise(alone ? MPI_COMM_SELF : MPI_COMM_WORLD, &settings));
            advance_to(flow, 0.3);
            injections[alone] = flow->force.last.injection[VELOCITY_FIELD];
            fields[alone] = physical_fields(flow, flow->state);
            flow_destroy(flow);
        }
        assert_memory_equal(fields[0], fields[1], physical_count(&settings) * sizeof(double));
        assert_near(injections[0], injections[1], 0);
        free(fields[0]);
        free(fields[1]);
    }
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_band_counts_the_modes_that_it_forces),
        cmocka_unit_test(constant_power_feeds_abc_until_it_ends),
        cmocka_unit_test(the_end_of_the_force_leaves_no_sliver),
        cmocka_unit_test(constant_energy_holds_the_band),
        cmocka_unit_test(constant_energy_bears_stiff_damping_in_its_band),
        cmocka_unit_test(a_band_without_energy_is_refused),
        cmocka_unit_test(the_random_force_has_its_variance_and_its_memory),
        cmocka_unit_test(every_random_force_has_its_size_and_its_shape),
        cmocka_unit_test(a_flow_near_rest_takes_steps_that_its_force_allows),
        cmocka_unit_test(the_bits_do_not_depend_on_the_ranks),
    };
    return RUN_TESTS(argc, argv, tests);
}
