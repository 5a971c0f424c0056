/* The budgets close, and the invariants hold, to the scheme's order. */
#include "shared.h"
#include "solver/fourier/spectrum.h"

static const Forcing FORCING = {.power = 0.3, .correlation_time = 1, .band = {1, 2}, .seed = 3};

/* Noise in every field, but with no mean in u or B, and with a good share in the forced band. */
static Flow *broadband(const FlowSettings *settings)
{
    const Spectrum spectrum = {.model = {.energy = 0.2, .peak = 2.5}};
    Flow *flow = flow_from_noise(MPI_COMM_WORLD, settings);
    assert_ok(flow_start_spectrum(flow, VELOCITY_FIELD, &spectrum, 1));
    if (settings->physics.magnetic.present)
        assert_ok(flow_start_spectrum(flow, magnetic_field(&settings->physics), &spectrum, 1));
    if (is_prescribed(&settings->forcing))
        set_force(flow, rough_force, NULL, "cos(3*t)");
    else
        assert_ok(fourier_start_forces(flow));
    return flow;
}

typedef struct {
    double residuals[MAX_FIELDS];
} Budget;

/* Each field's residual, as a root mean square over the steps to the end. */
static Budget residuals_with(FlowSettings settings, double end, int steps)
{
    settings.step = end / steps;
    Flow *flow = broadband(&settings);
    Budget all = {0};
    while (flow->now.time < end) {
        double residuals[MAX_FIELDS];
        step_with_residuals(flow, end, residuals);
        for (int field = 0; field < MAX_FIELDS; field++)
            all.residuals[field] = hypot(all.residuals[field], residuals[field] / sqrt(steps));
    }
    flow_destroy(flow);
    return all;
}

static void assert_budgets_close(FlowSettings settings, double end, int steps)
{
    const Budget coarse = residuals_with(settings, end, steps);
    const Budget fine = residuals_with(settings, end, 2 * steps);
    const double order = order_of(settings.scheme);
    assert_order(coarse.residuals[VELOCITY_FIELD], fine.residuals[VELOCITY_FIELD], order);
    for (int field = buoyancy_field(&settings.physics); field < field_count(&settings.physics);
         field++)
        assert_order(coarse.residuals[field], fine.residuals[field], order);
}

static void every_budget_closes_under_each_forcing(void **state)
{
    (void)state;
    FlowSettings settings = settings_for(9, 11, 14);
    settings.forcing = FORCING;
    for (int i = 0; i < 16; i++) {
        settings.forcing.kind = i % 4;
        settings.scheme = i / 4 % 2;
        settings.physics = i / 8 ? all_the_physics() : (Physics){.viscosity = 0.05};
        assert_budgets_close(settings, 0.5, 32);
    }
}

static void every_budget_closes_with_each_damping_and_in_two_dimensions(void **state)
{
    (void)state;
    static const struct {
        ForcingKind kind;
        SubgridModel model;
        bool is_2d;
    } cases[] = {{FORMULA_FORCE, NO_SUBGRID_MODEL, false},  {FORMULA_FORCE, NO_SUBGRID_MODEL, true},
                 {CONSTANT_ENERGY, NO_SUBGRID_MODEL, true}, {RANDOM_FORCE, NO_SUBGRID_MODEL, true},
                 {CONSTANT_ENERGY, SPECTRAL_MODEL, false},  {CONSTANT_ENERGY, SMAGORINSKY, false}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        FlowSettings settings = settings_for(9, 11, 14);
        settings.forcing = FORCING;
        settings.forcing.kind = cases[i].kind;
        Physics *physics = &settings.physics;
        *physics = all_the_physics();
        physics->drag = 0.1;
        physics->hypoviscosity = (Hypoviscosity){1, 0.2};
        physics->hyperviscosity = (Hyperviscosity){2, 1e-3, true};
        physics->les = (Les){cases[i].model, 0.17, 0.6};
        physics->magnetic.present = cases[i].model == NO_SUBGRID_MODEL;
        /* The spectral model's cusp damps the corner modes some ten times faster than all else. */
        const double end = cases[i].model == SPECTRAL_MODEL ? 0.03 : 0.2;
        assert_budgets_close(cases[i].is_2d ? in_2d(settings) : settings, end, 12);
    }
}

static double *forced_noise(ForcingKind kind, int steps)
{
    FlowSettings settings = settings_for(9, 11, 14);
    settings.physics.viscosity = 0.05;
    settings.forcing = FORCING;
    settings.forcing.kind = kind;
    settings.step = 0.25 / steps;
    Flow *flow = broadband(&settings);
    advance_to(flow, 0.25);
    double *fields = physical_fields(flow, flow->state);
    flow_destroy(flow);
    return fields;
}

static void a_forced_flow_converges_at_the_order_of_the_scheme(void **state)
{
    (void)state;
    for (ForcingKind kind = CONSTANT_POWER; kind <= CONSTANT_ENERGY; kind++) {
        double *fields[] = {forced_noise(kind, 16), forced_noise(kind, 32), forced_noise(kind, 64)};
        const size_t count = (size_t)3 * 9 * 11 * 14;
        assert_order(relative_distance(fields[0], fields[1], count),
                     relative_distance(fields[1], fields[2], count), 4);
        for (int i = 0; i < COUNT_OF(fields); i++)
            free(fields[i]);
    }
}

typedef double (*Invariant)(const Means *means);

static double total_energy(const Means *means)
{
    return means->energy + means->magnetic.energy + means->potential_energy;
}

static double salt_variance(const Means *means)
{
    const Physics physics = all_the_physics();
    return means->fields[scalar_field(&physics, 1)].budget.variance;
}

static double cross_helicity(const Means *means)
{
    return means->magnetic.cross_helicity;
}

static double magnetic_helicity(const Means *means)
{
    return means->magnetic.helicity;
}

static double drift(const Physics *physics, SchemeKind scheme, int steps, Invariant invariant)
{
    FlowSettings settings = settings_for(12, 12, 12);
    settings.grid.length[Y] = 7;
    settings.physics = *physics;
    settings.scheme = scheme;
    settings.step = 0.25 / steps;
    Flow *flow = broadband(&settings);
    const Means before = means_of(flow);
    advance_to(flow, 0.25);
    const Means after = means_of(flow);
    /* A mode is below 0.1 and |k| below 6, and a projection leaves a few roundings of that. */
    assert_near(after.magnetic.divergence, 0, 4 * 0.6 * precision_epsilon(DOUBLE));
    assert_true(fabs(after.enstrophy / before.enstrophy - 1) > 1e-3);
    flow_destroy(flow);
    return invariant(&after) - invariant(&before);
}

static void assert_conserved(const Physics *physics, Invariant invariant)
{
    for (SchemeKind scheme = RK4; scheme <= RK3; scheme++)
        assert_order(drift(physics, scheme, 24, invariant), drift(physics, scheme, 48, invariant),
                     order_of(scheme));
}

static void noise_without_diffusion_keeps_its_invariants(void **state)
{
    (void)state;
    Physics all = all_the_physics();
    all.viscosity = all.hyperviscosity.coefficient = 0;
    all.buoyancy.diffusivity = all.magnetic.diffusivity = all.scalars[1].diffusivity = 0;
    assert_conserved(&all, total_energy);
    assert_conserved(&all, salt_variance);
    const Physics plain_mhd = {.magnetic.present = true};
    assert_conserved(&plain_mhd, cross_helicity);
    assert_conserved(&plain_mhd, magnetic_helicity);
}

/* Gives the forced mode k = (1, 0, 0) a divergence, and parts it from its conjugate: what a force
 * would make of rounding in some thousands of steps. */
static void spoil_a_mode(Flow *flow)
{
    const double value[2] = {0.05, 0.02};
    const Index at = {row_of(&flow->modes, 0), 1, 0};
    for (int axis = X; axis <= Y; axis++) {
        char *field = flow_field(flow, flow->state, axis);
        assert_ok(device_copy_now(flow->device,
                                  field + mode_offset(&flow->modes, at) * sizeof value, value,
                                  sizeof value));
    }
    assert_near(means_of(flow).divergence, hypot(0.05, 0.02), 1e-15);
}

/* Modes that were not those of a real field would hold energy that the points lack. */
static void a_forced_flow_becomes_real_and_divergence_free(void **state)
{
    (void)state;
    for (ForcingKind kind = CONSTANT_POWER; kind <= RANDOM_FORCE; kind++) {
        FlowSettings settings = settings_for(16, 16, 16);
        settings.physics.viscosity = 0.05;
        settings.forcing = FORCING;
        settings.forcing.kind = kind;
        settings.forcing.power = 0.1;
        settings.forcing.energy = 0.3;
        Flow *flow = broadband(&settings);
        spoil_a_mode(flow);
        advance_to(flow, 1);
        const Means means = means_of(flow);
        double *u = physical_fields(flow, flow->state);
        double energy = 0;
        for (size_t i = 0; i < physical_count(&settings); i++)
            energy += u[i] * u[i] / 2 / (double)grid_points(&settings.grid);
        /* A sum of 12288 terms rounds by about sqrt(12288) epsilon. */
        assert_near(means.energy / energy, 1, 111 * precision_epsilon(DOUBLE));
        assert_near(means.divergence, 0, 4 * precision_epsilon(DOUBLE));
        free(u);
        flow_destroy(flow);
    }
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_budget_closes_under_each_forcing),
        cmocka_unit_test(every_budget_closes_with_each_damping_and_in_two_dimensions),
        cmocka_unit_test(a_forced_flow_converges_at_the_order_of_the_scheme),
        cmocka_unit_test(noise_without_diffusion_keeps_its_invariants),
        cmocka_unit_test(a_forced_flow_becomes_real_and_divergence_free),
    };
    return RUN_TESTS(argc, argv, tests);
}
