/* The fused kernels against the unfused path, on broadband noise. */
#include "solver/flow/evaluate.h"
#include "support/flows.h"

#include "platform/jit/binaries.h"
#include "spectral/pipeline/fused/sides.h"
#include "tools/bench/checks.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Random modes, straight into the state: far quicker than noise made point by point. */
static void fill_with_noise(Flow *flow)
{
    const Spectra spectra = spectra_of(flow);
    assert_ok(spectra_fill(site_of(flow), &spectra));
}

static double *copy_of(const Flow *flow, const void *fields, size_t count)
{
    const Precision precision = flow->settings.precision;
    void *host = malloc(count * real_bytes(precision));
    assert_ok(device_copy_now(&test_device, host, fields, count * real_bytes(precision)));
    if (precision == DOUBLE)
        return host;
    double *values = malloc(count * sizeof *values);
    for (size_t i = 0; i < count; i++)
        values[i] = ((float *)host)[i];
    free(host);
    return values;
}

typedef struct {
    double *advection, *state;
    size_t count;
    double time;
} Result;

static Result one_step(FlowSettings settings, Path path)
{
    settings.path = path;
    Flow *flow = NULL;
    assert_ok(flow_create(MPI_COMM_WORLD, &test_device, &settings, &flow));
    fill_with_noise(flow);
    Result result = {.count = 2 * modes_per_field(&flow->modes) * field_count(&settings.physics)};
    assert_ok(flow_advection(flow));
    result.advection = copy_of(flow, flow->rate, result.count);
    assert_ok(flow_fix_step(flow));
    assert_ok(flow_step(flow, INFINITY));
    result.state = copy_of(flow, flow->state, result.count);
    result.time = flow->now.time;
    flow_destroy(flow);
    return result;
}

/* A transform of n points errs by under epsilon × log2(n) of the norm. Each path takes one each
 * way, and a step at a CFL number near 1 moves the state by about its own norm. */
static void expect_agreement(FlowSettings settings)
{
    settings.scheme = RK3;
    settings.cfl = 0.45;
    const Result fused = one_step(settings, PATH_FUSED);
    const Result library = one_step(settings, PATH_LIBRARY);
    const double tolerance =
        4 * precision_epsilon(settings.precision) * log2((double)grid_points(&settings.grid));
    assert_near(relative_distance(fused.advection, library.advection, fused.count), 0, tolerance);
    assert_near(relative_distance(fused.state, library.state, fused.count), 0, tolerance);
    assert_near(fused.time / library.time, 1, tolerance);
    free(fused.advection);
    free(fused.state);
    free(library.advection);
    free(library.state);
}

enum { MOST_CASES = 512 };

typedef struct {
    int count;
    FlowSettings at[MOST_CASES];
} Cases;

static Cases cases;

/* In both precisions. An A100's shared memory, for one, is too small for 4096 in double. */
static void add_case(int axis, int side, Physics physics, Dealias dealias)
{
    for (Precision precision = DOUBLE; precision <= SINGLE; precision++) {
        FlowSettings settings = settings_for(20, 18, physics.is_2d ? 1 : 24);
        settings.grid.is_2d = physics.is_2d;
        settings.grid.dealias = dealias;
        settings.grid.n[axis] = side;
        for (int other = X; other <= Z; other++) /* every derivative carries a like weight */
            settings.grid.length[other] = settings.grid.n[other] * (0.1 + 0.02 * other);
        settings.precision = precision;
        settings.physics = physics;
        settings.path = PATH_FUSED;
        if (flow_check_settings(&settings, &test_device) == OK)
            cases.at[cases.count++] = settings;
        else
            assert_fails(flow_check_settings(&settings, &test_device), BAD_INPUT, "shared memory");
    }
}

/* Their kernels are compiled first, on all cores. */
static void try_cases(void)
{
    static Program programs[MOST_CASES * MAX_PIPELINE_PROGRAMS];
    int count = 0;
    for (int i = 0; i < cases.count; i++) {
        PipelineSettings pipeline;
        assert_ok(flow_pipeline_settings(&cases.at[i], &pipeline));
        count += pipeline_programs(&pipeline, test_device.model, false, programs + count);
    }
    CacheTally tally;
    assert_ok(binaries_cache(programs, count, test_device.model.architecture, &tally));
    assert_true(cases.count > 0);
    while (cases.count > 0)
        expect_agreement(cases.at[--cases.count]);
}

static void every_side_along_each_axis(void **state)
{
    (void)state;
    int sides = 0;
    for (int side = SHORTEST_FAST_SIDE; side > 0; side = next_fast_side(side, 1), sides++)
        for (int axis = X; axis <= Z; axis++)
            add_case(axis, side, (Physics){.viscosity = 0.01}, TWO_THIRDS);
    assert_int_equal(sides, 9 + 8 + 8 + 8);
    try_cases();
}

/* Other physics changes what is done at a point and at a mode, and how much waits in shared memory.
 * So a short side, one with an idle pass and a long one do. */
static void all_the_physics_under_both_dealiasing_rules(void **state)
{
    (void)state;
    Physics magnetic = all_the_physics();
    Physics flat = all_the_physics_in_2d();
    Physics smagorinsky = all_the_physics();
    smagorinsky.magnetic.present = false;
    smagorinsky.les = (Les){SMAGORINSKY, 0.17, 0.6};
    Physics spectral = smagorinsky;
    spectral.les.model = SPECTRAL_MODEL;
    for (Dealias rule = TWO_THIRDS; rule <= PHASE_SHIFT; rule++) {
        const int sides[] = {24, 640, 4096};
        for (int i = 0; i < COUNT_OF(sides); i++) {
            add_case(Z, sides[i], magnetic, rule);
            add_case(Z, MIN(sides[i], 2048), smagorinsky, rule);
            add_case(Y, sides[i], flat, rule);
        }
        add_case(X, 3072, magnetic, rule);
        add_case(Y, 768, magnetic, rule);
        add_case(X, 4096, flat, rule);
        add_case(X, 20, spectral, rule);
    }
    try_cases();
}

static void other_sides_take_the_unfused_path_and_name_the_nearest(void **state)
{
    (void)state;
    const struct {
        int side;
        const char *words;
    } slow[] = {{12, "is 16"}, {56, "48 and 64"}, {120, "96 and 128"}, {6144, "is 4096"}};
    for (int i = 0; i < COUNT_OF(slow); i++) {
        FlowSettings settings = settings_for(16, slow[i].side, 16);
        Flow *flow = NULL;
        assert_ok(flow_create(MPI_COMM_WORLD, &test_device, &settings, &flow));
        assert_int_equal(pipeline_path(flow->pipeline), PATH_LIBRARY);
        assert_non_null(strstr(pipeline_slow_reason(flow->pipeline), slow[i].words));
        flow_destroy(flow);
        settings.path = PATH_FUSED;
        assert_fails(flow_create(MPI_COMM_WORLD, &test_device, &settings, &flow), BAD_INPUT,
                     slow[i].words);
    }
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(all_the_physics_under_both_dealiasing_rules),
        cmocka_unit_test(every_side_along_each_axis),
        cmocka_unit_test(other_sides_take_the_unfused_path_and_name_the_nearest),
    };
    return RUN_TESTS(argc, argv, tests);
}
