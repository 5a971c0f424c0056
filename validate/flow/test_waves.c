/* Single waves at an oblique wavevector, in an uneven box. Each solves the whole equations. */
#include "support/flows.h"

static const Grid GRID = {.n = {9, 11, 14}, .length = {3, 5, 7}};
static const double K[3] = {2 * PI / 3, -2 * 2 * PI / 5, 3 * 2 * PI / 7};

/* Each field is mean + exp(-decay t) (cosine cos φ + sine sin φ), with φ = k.x - frequency t. */
typedef struct {
    double frequency, decay;
    double mean[MAX_FIELDS], cosine[MAX_FIELDS], sine[MAX_FIELDS];
    double time;
} Wave;

static double along_k(const double a[3])
{
    return K[X] * a[X] + K[Y] * a[Y] + K[Z] * a[Z];
}

static double wave_value(const void *context, int field, const double x[3])
{
    const Wave *wave = context;
    const double phase = along_k(x) - wave->frequency * wave->time;
    return wave->mean[field] + exp(-wave->decay * wave->time) * (wave->cosine[field] * cos(phase) +
                                                                 wave->sine[field] * sin(phase));
}

/* A unit vector across k: the horizontal one, or k × that / |k|. */
static void across_k(bool horizontal, double a[3])
{
    const double planar = hypot(K[X], K[Y]);
    const double k = sqrt(along_k(K));
    a[X] = horizontal ? -K[Y] / planar : -K[Z] * K[X] / (k * planar);
    a[Y] = horizontal ? K[X] / planar : -K[Z] * K[Y] / (k * planar);
    a[Z] = horizontal ? 0 : planar / k;
}

/* In each of 100 steps rk4 errs by less than (frequency × step)^5 / 120 of an amplitude below 2,
 * and each of the 500 stages may round by epsilon. */
static void assert_travels(const Physics *physics, Wave wave)
{
    for (Precision precision = DOUBLE; precision <= SINGLE; precision++) {
        FlowSettings settings = settings_on(GRID);
        settings.precision = precision;
        settings.physics = *physics;
        settings.step = 0.01;
        wave.time = 0;
        Flow *flow = flow_from_formula(MPI_COMM_WORLD, &settings, wave_value, &wave);
        advance_to(flow, wave.time = 1);
        assert_near(error_against(flow, wave_value, &wave), 0,
                    200 * pow(fabs(wave.frequency) * 0.01, 5) / 120 +
                        500 * precision_epsilon(precision));
        flow_destroy(flow);
    }
}

static void an_inertial_wave(void **state)
{
    (void)state;
    const Physics physics = {.viscosity = 0.02, .rotation = {0.7, -0.4, 1.1}};
    Wave wave = {.frequency = 2 * along_k(physics.rotation) / sqrt(along_k(K)),
                 .decay = 0.02 * along_k(K)};
    across_k(true, wave.cosine);
    across_k(false, wave.sine);
    assert_travels(&physics, wave);
}

static void an_internal_gravity_wave(void **state)
{
    (void)state;
    const Physics physics = {.viscosity = 0.02,
                             .buoyancy = {.present = true, .frequency = 1.7, .diffusivity = 0.02}};
    Wave wave = {.frequency = 1.7 * hypot(K[X], K[Y]) / sqrt(along_k(K)),
                 .decay = 0.02 * along_k(K)};
    across_k(false, wave.cosine);
    wave.sine[buoyancy_field(&physics)] = 1.7;
    assert_travels(&physics, wave);
}

static void an_alfven_wave(void **state)
{
    (void)state;
    const Physics physics = {.viscosity = 0.02, .magnetic = {true, 0.02, {0.3, -0.2, 0.5}}};
    Wave wave = {.frequency = -along_k(physics.magnetic.mean), .decay = 0.02 * along_k(K)};
    across_k(false, wave.cosine);
    across_k(false, wave.cosine + magnetic_field(&physics));
    assert_travels(&physics, wave);
}

static void a_scalar_on_a_stream(void **state)
{
    (void)state;
    const Physics physics = {
        .viscosity = 0.5,
        .scalar_count = 2,
        .scalars = {{.name = "still", .diffusivity = 1}, {.name = "dye", .diffusivity = 0.03}}};
    Wave wave = {.mean = {0.4, -0.3, 0.2}, .decay = 0.03 * along_k(K)};
    wave.frequency = along_k(wave.mean);
    wave.cosine[scalar_field(&physics, 1)] = 1;
    assert_travels(&physics, wave);
}

/* Hyperviscosity damps the velocity alone. */
static void a_shear_wave_under_hyperviscosity(void **state)
{
    (void)state;
    Physics physics = {
        .viscosity = 0.02, .hyperviscosity = {.order = 3, .coefficient = 1e-4}, .scalar_count = 1};
    Wave wave = {.decay = 0.02 * along_k(K) + 1e-4 * pow(along_k(K), 3)};
    physics.scalars[0].diffusivity = wave.decay / along_k(K);
    across_k(true, wave.cosine);
    wave.sine[scalar_field(&physics, 0)] = 1;
    assert_travels(&physics, wave);
}

/* With equal diffusion, a shear wave across a mean gradient makes c = -t G.u. */
static void a_shear_wave_stirs_a_mean_gradient(void **state)
{
    (void)state;
    const Physics physics = {
        .viscosity = 0.02,
        .scalar_count = 1,
        .scalars = {{.name = "dye", .diffusivity = 0.02, .gradient = {0.5, -1, 0.25}}}};
    FlowSettings settings = settings_on(GRID);
    settings.physics = physics;
    settings.step = 0.1;
    Wave wave = {.decay = 0.02 * along_k(K)};
    across_k(false, wave.cosine);
    Flow *flow = flow_from_formula(MPI_COMM_WORLD, &settings, wave_value, &wave);
    advance_to(flow, wave.time = 1);
    for (int axis = X; axis <= Z; axis++)
        wave.cosine[scalar_field(&physics, 0)] -=
            physics.scalars[0].gradient[axis] * wave.cosine[axis];
    assert_near(error_against(flow, wave_value, &wave), 0, 50 * precision_epsilon(DOUBLE));
    flow_destroy(flow);
}

static double longest_step(Physics physics)
{
    FlowSettings settings = settings_on(GRID);
    settings.physics = physics;
    Flow *flow = flow_from_formula(MPI_COMM_WORLD, &settings, wave_value, &(Wave){0});
    for (int i = 0; i < 20; i++)
        assert_ok(flow_step(flow, INFINITY));
    const double step = flow->now.last_step;
    flow_destroy(flow);
    return step;
}

/* A fluid at rest has no error, and only its rounding would show a wave that grows. */
static void the_step_keeps_within_the_stability_limit_of_the_waves(void **state)
{
    (void)state;
    assert_near(longest_step((Physics){.rotation = {3, 0, 4}}), 3.34 / 10, 1e-15);
    assert_near(longest_step((Physics){.buoyancy = {.present = true, .frequency = 6}}), 3.34 / 6,
                1e-15);
    assert_near(longest_step((Physics){.magnetic = {true, 0, {1, 0, -2}}}), 1.2 / (3 + 4), 1e-15);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_inertial_wave),
        cmocka_unit_test(an_internal_gravity_wave),
        cmocka_unit_test(an_alfven_wave),
        cmocka_unit_test(a_scalar_on_a_stream),
        cmocka_unit_test(a_shear_wave_under_hyperviscosity),
        cmocka_unit_test(a_shear_wave_stirs_a_mean_gradient),
        cmocka_unit_test(the_step_keeps_within_the_stability_limit_of_the_waves),
    };
    return RUN_TESTS(argc, argv, tests);
}
