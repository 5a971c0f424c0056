/* Forces that are given in space and modulated in time, and the terms that damp. */
#include "platform/base/files.h"
#include "shared.h"

/* Each field is a mean plus a sine of 2y, and each vector points along x. Then no product has a
 * divergence, and every mode obeys da/dt = cos(frequency × t) - damping × a. */
typedef struct {
    Physics physics;
    double frequency, time;
} Laminar;

static const double MEAN = 0.5;

static bool is_driven(const Physics *physics, int field)
{
    return field >= buoyancy_field(physics) || field % component_count(physics) == X;
}

static double kolmogorov_force(const void *context, int field, const double x[3])
{
    return is_driven(&((const Laminar *)context)->physics, field) ? MEAN + sin(2 * x[Y]) : 0;
}

static double damping_of(const Physics *physics, int field, double k)
{
    const Hyperviscosity *hyper = &physics->hyperviscosity;
    const Hypoviscosity *hypo = &physics->hypoviscosity;
    const double steep = hyper->coefficient * pow(k, 2 * hyper->order);
    if (field == VELOCITY_FIELD)
        return physics->viscosity * k * k + steep + physics->drag +
               (k > 0 ? hypo->coefficient * pow(k, -2 * hypo->order) : 0);
    const double diffusivity = field < buoyancy_field(physics) ? physics->magnetic.diffusivity
                                                               : physics->scalars[0].diffusivity;
    return diffusivity * k * k + (hyper->acts_on_all ? steep : 0);
}

static double response(const Laminar *laminar, double d)
{
    const double w = laminar->frequency;
    const double t = laminar->time;
    if (d == 0 && w == 0)
        return t;
    return (d * cos(w * t) + w * sin(w * t) - d * exp(-d * t)) / (d * d + w * w);
}

static double forced_solution(const void *context, int field, const double x[3])
{
    const Laminar *laminar = context;
    if (!is_driven(&laminar->physics, field))
        return 0;
    return MEAN * response(laminar, damping_of(&laminar->physics, field, 0)) +
           sin(2 * x[Y]) * response(laminar, damping_of(&laminar->physics, field, 2));
}

static double decaying_solution(const void *context, int field, const double x[3])
{
    const Laminar *laminar = context;
    if (!is_driven(&laminar->physics, field))
        return 0;
    return MEAN * exp(-laminar->time * damping_of(&laminar->physics, field, 0)) +
           sin(2 * x[Y]) * exp(-laminar->time * damping_of(&laminar->physics, field, 2));
}

static FlowSettings laminar_settings(bool is_2d)
{
    FlowSettings settings = settings_for(5, 8, 6);
    settings.physics = (Physics){.viscosity = 0.1,
                                 .drag = 0.3,
                                 .hypoviscosity = {2, 0.7},
                                 .hyperviscosity = {3, 0.002, true},
                                 .magnetic = {true, 0.2, {0, 0, 0}},
                                 .scalar_count = 1,
                                 .scalars = {{.name = "dye", .diffusivity = 0.05}}};
    return is_2d ? in_2d(settings) : settings;
}

static void drag_and_every_viscosity_decay_at_their_exact_rates(void **state)
{
    (void)state;
    for (int i = 0; i < 8; i++) {
        FlowSettings settings = laminar_settings(i & 1);
        settings.physics.hyperviscosity.acts_on_all = i & 2;
        settings.precision = i & 4 ? SINGLE : DOUBLE;
        settings.step = 0.25;
        Laminar laminar = {settings.physics, 0, 0};
        Flow *flow = flow_from_formula(MPI_COMM_WORLD, &settings, decaying_solution, &laminar);
        advance_to(flow, laminar.time = 1);
        /* A rounding or two in each of 20 stages. */
        assert_near(error_against(flow, decaying_solution, &laminar), 0,
                    40 * precision_epsilon(settings.precision));
        flow_destroy(flow);
    }
}

static double laminar_error(const FlowSettings *settings, double frequency, double time)
{
    Laminar laminar = {settings->physics, frequency, time};
    Flow *flow = flow_at_rest(MPI_COMM_WORLD, settings);
    set_force(flow, kolmogorov_force, &laminar, file_path("cos(%.17g*t)", frequency).text);
    advance_to(flow, time);
    const double error = error_against(flow, forced_solution, &laminar);
    flow_destroy(flow);
    return error;
}

static void kolmogorov_flow_is_exact_to_the_order_of_the_scheme(void **state)
{
    (void)state;
    for (int i = 0; i < 8; i++) {
        FlowSettings settings = laminar_settings(i & 1);
        settings.scheme = i & 2 ? RK3 : RK4;
        const double frequency = i & 4 ? 1.5 : 0;
        settings.step = 1. / 16;
        const double coarse = laminar_error(&settings, frequency, 1);
        settings.step /= 2;
        assert_order(coarse, laminar_error(&settings, frequency, 1), order_of(settings.scheme));
    }
}

/* Each step errs by less than the tolerance, and the response forgets that within a few. It is at
 * most 1.5 / the fastest rate. */
static void the_automatic_step_follows_a_fast_modulation_and_strong_damping(void **state)
{
    (void)state;
    const double bound = 1.5 * 2e-4;
    FlowSettings settings = laminar_settings(true);
    assert_near(laminar_error(&settings, 64 * PI, 0.257), 0, bound / (64 * PI));
    settings.physics = (Physics){.is_2d = true, .drag = 100};
    assert_near(laminar_error(&settings, 0, 0.5), 0, bound / 100);
}

static double uniform_u(const void *size, int field, const double x[3])
{
    (void)x;
    return field == X ? *(const double *)size : 0;
}

/* u = 9 t. The box has 25 cells to a unit of length, in all, which sets the look-ahead's step. */
static void a_force_moves_the_mean_from_rest_between_a_jump_and_its_end(void **state)
{
    (void)state;
    FlowSettings settings = settings_on((Grid){.n = {8, 10, 12}, .length = {1, 2, 1}});
    settings.forcing.until = 0.3;
    const double step = 1.2 / (2 * sqrt(9 * 25));
    Flow *flow = flow_at_rest(MPI_COMM_WORLD, &settings);
    set_force(flow, uniform_u, &(double){9}, "t >= 0.1");
    advance_to(flow, 0.4);
    /* A jump is found to within a millionth of a step. */
    assert_near(sqrt(2 * means_of(flow).energy), 9 * (0.3 - 0.1), 9 * 1e-6 * step);
    assert_in_range(flow->now.steps, 10, 50);
    flow_destroy(flow);
}

static void a_modulation_that_is_not_finite_is_named(void **state)
{
    (void)state;
    FlowSettings settings = settings_for(4, 4, 4);
    settings.step = 0.2;
    Flow *flow = flow_at_rest(MPI_COMM_WORLD, &settings);
    set_force(flow, uniform_u, &(double){1}, "sqrt(0.25 - t)");
    assert_ok(flow_step(flow, 1));
    assert_fails(flow_step(flow, 1), FAILED, "forcing.modulation is not finite at t = 0.2");
    flow_destroy(flow);
}

/* A shear, and a faint but finer source of dye. */
static double sparse_force(const void *context, int field, const double x[3])
{
    (void)context;
    if (field > Z)
        return 1e-20 * cos(x[X]);
    return field == X ? sin(3 * x[Y]) + 1e-4 * cos(2 * x[Z]) : 1e-18;
}

static void a_force_is_kept_on_the_smallest_box_and_the_fewest_fields(void **state)
{
    (void)state;
    for (Precision precision = DOUBLE; precision <= SINGLE; precision++) {
        FlowSettings settings = settings_for(18, 20, 22);
        settings.precision = precision;
        settings.physics.scalar_count = 1;
        Flow *flow = flow_at_rest(MPI_COMM_WORLD, &settings);
        set_force(flow, sparse_force, NULL, NULL);
        const SourceTerms *source = &flow->force.prescribed.source;
        assert_memory_equal(source->box.cut, ((int[]){1, 3, 2}), sizeof source->box.cut);
        assert_null(source->fields[Y]);
        assert_null(source->fields[Z]);
        flow_destroy(flow);
    }
}

/* The gradient of sin(x + 2y + 3z). */
static double gradient_force(const void *context, int field, const double x[3])
{
    (void)context;
    return (field + 1) * cos(x[X] + 2 * x[Y] + 3 * x[Z]);
}

static void a_gradient_is_kept_for_the_pressure_and_moves_nothing(void **state)
{
    (void)state;
    for (Precision precision = DOUBLE; precision <= SINGLE; precision++) {
        FlowSettings settings = settings_for(6, 8, 10);
        settings.precision = precision;
        Flow *flow = flow_at_rest(MPI_COMM_WORLD, &settings);
        set_force(flow, gradient_force, NULL, NULL);
        advance_to(flow, 10);
        /* Even a few roundings of the force that never cancelled would give no more speed. */
        assert_near(sqrt(2 * means_of(flow).energy), 0,
                    10 * sqrt(7) * 8 * precision_epsilon(precision));
        assert_in_range(flow->now.steps, 1, 30);
        double square = 0;
        assert_ok(flow_zero(flow, flow->rate));
        assert_ok(forces_add_to_rate(flow, (Stage){0}));
        assert_ok(fourier_mean_square(flow, flow->rate, 3, &square));
        assert_near(square, 7, 7 * 8 * precision_epsilon(precision));
        flow_destroy(flow);
    }
}

static void the_bits_do_not_depend_on_the_ranks(void **state)
{
    (void)state;
    for (int i = 0; i < 4; i++) {
        FlowSettings settings = settings_for(7, i & 1 ? 100 : 17, 8);
        settings.physics = all_the_physics();
        settings = i & 1 ? in_2d(settings) : settings;
        const Laminar laminar = {.physics = settings.physics};
        double *fields[2];
        ForceWork works[2];
        for (int alone = 0; alone <= 1; alone++) {
            Flow *flow = flow_from_noise(alone ? MPI_COMM_SELF : MPI_COMM_WORLD, &settings);
            set_force(flow, i & 2 ? rough_force : kolmogorov_force, &laminar, "cos(7*t)");
            advance_to(flow, 0.1);
            works[alone] = flow->force.last;
            fields[alone] = physical_fields(flow, flow->state);
            flow_destroy(flow);
        }
        assert_memory_equal(fields[0], fields[1], physical_count(&settings) * sizeof(double));
        assert_memory_equal(&works[0], &works[1], sizeof *works);
        free(fields[0]);
        free(fields[1]);
    }
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(drag_and_every_viscosity_decay_at_their_exact_rates),
        cmocka_unit_test(kolmogorov_flow_is_exact_to_the_order_of_the_scheme),
        cmocka_unit_test(the_automatic_step_follows_a_fast_modulation_and_strong_damping),
        cmocka_unit_test(a_force_moves_the_mean_from_rest_between_a_jump_and_its_end),
        cmocka_unit_test(a_modulation_that_is_not_finite_is_named),
        cmocka_unit_test(a_force_is_kept_on_the_smallest_box_and_the_fewest_fields),
        cmocka_unit_test(a_gradient_is_kept_for_the_pressure_and_moves_nothing),
        cmocka_unit_test(the_bits_do_not_depend_on_the_ranks),
    };
    return RUN_TESTS(argc, argv, tests);
}
