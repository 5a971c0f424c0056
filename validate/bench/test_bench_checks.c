/* Each of the benchmark's checks passes a right result, and fails one that is slightly wrong. */
#include "solver/flow/evaluate.h"
#include "solver/fourier/basis.h"
#include "solver/fourier/update.h"
#include "support/harness.h"

#include "tools/bench/bench.h"

static Bench small_bench(Precision precision)
{
    return (Bench){.comm = MPI_COMM_SELF,
                   .device = &test_device,
                   .free_bytes = GIB,
                   .flow = {.basis = &fourier_basis,
                            .tolerance = 2e-4,
                            .grid = {.n = {12, 15, 10}, .length = {2 * PI, 5, 7}},
                            .precision = precision,
                            .physics.viscosity = 0.01,
                            .cfl = 0.6}};
}

static Status textbook_after(const Bench *bench, const FirstStep *first, size_t free_bytes,
                             Measurement *textbook)
{
    BarePlans plans = {0};
    Measurement bare = {0};
    assert_ok(time_bare_transform(bench, &plans, &bare));
    assert_true(check_holds(bare.check));
    Bench cramped = *bench;
    cramped.free_bytes = free_bytes;
    const Status status = time_textbook_stage(&cramped, &plans, first, textbook);
    bare_plans_close(&plans);
    return status;
}

static bool textbook_agrees(const Bench *bench, const FirstStep *first)
{
    Measurement textbook = {0};
    assert_ok(textbook_after(bench, first, GIB, &textbook));
    return check_holds(textbook.check);
}

static void the_textbook_stage_notices_another_step_or_viscosity(void **state)
{
    (void)state;
    for (Precision precision = DOUBLE; precision <= SINGLE; precision++) {
        Bench bench = small_bench(precision);
        const double slightly = 1 + 1e5 * precision_epsilon(precision);
        Measurement stage = {0};
        FirstStep first;
        assert_ok(time_stage(&bench, &stage, &first, NULL));
        assert_true(textbook_agrees(&bench, &first));
        assert_false(
            textbook_agrees(&bench, &(FirstStep){first.length * slightly, first.velocity}));
        bench.flow.physics.viscosity *= slightly;
        assert_false(textbook_agrees(&bench, &first));
    }
}

static void a_part_that_does_not_fit_says_so_and_takes_nothing(void **state)
{
    (void)state;
    const Bench bench = small_bench(DOUBLE);
    Measurement textbook = {0};
    assert_fails(textbook_after(&bench, &(FirstStep){0}, 1000, &textbook), BAD_INPUT, "it needs");
    assert_false(was_timed(&textbook));
    assert_int_equal(test_device.allocated, 0);
}

static bool conserves(const Flow *flow)
{
    const Spectra spectra = spectra_of(flow);
    Accuracy check;
    assert_ok(check_conservation(site_of(flow), &spectra, &check));
    return check_holds(check);
}

static void conservation_fails_with_no_rate_or_with_a_lost_component(void **state)
{
    (void)state;
    Bench bench = small_bench(DOUBLE);
    bench.flow.physics.magnetic = (Magnetic){.present = true, .mean = {1, 0, 2}};
    bench.flow.physics.scalar_count = 1;
    Flow *flow = NULL;
    assert_ok(flow_create(bench.comm, bench.device, &bench.flow, &flow));
    const Spectra spectra = spectra_of(flow);
    assert_ok(spectra_fill(site_of(flow), &spectra));
    assert_false(conserves(flow));
    assert_ok(flow_advection(flow));
    assert_true(conserves(flow));
    assert_ok(device_zero(bench.device, flow_field(flow, flow->rate, Y),
                          spectra.field_stride * complex_bytes(DOUBLE)));
    assert_false(conserves(flow));
    flow_destroy(flow);
}

static void one_lost_point_shows_in_the_error(void **state)
{
    (void)state;
    const Site site = {MPI_COMM_SELF, &test_device, DOUBLE};
    const Index extent = {3, 4, 5};
    Pool pool = {.device = &test_device};
    const PointNoise noise = {pool_take(&pool, sizeof(double[3][4][6])), 0, 4, 6, .gain = 1};
    double error = NAN;
    assert_ok(points_fill(site, extent, &noise));
    assert_ok(points_error(site, extent, &noise, &error));
    assert_near(error, 0, 0);
    assert_ok(device_zero(&test_device, noise.values, sizeof(double)));
    assert_ok(points_error(site, extent, &noise, &error));
    assert_true(error > 0.01);
    pool_release(&pool);
}

static void any_wrong_part_fails_the_verdict(void **state)
{
    (void)state;
    Results results = {0};
    Measurement *const parts[] = {
        &results.copy,        &results.bare_transform, &results.transform,     &results.stage,
        &results.plain_stage, &results.one_rank_stage, &results.textbook_stage};
    for (int i = 0; i < COUNT_OF(parts); i++) {
        parts[i]->check = (Accuracy){2e-15, 1e-15};
        assert_fails(bench_verdict(&results), FAILED, "the error is 2e-15");
        parts[i]->check.error = NAN;
        assert_fails(bench_verdict(&results), FAILED, "nan");
        parts[i]->check.error = 1e-15;
        assert_ok(bench_verdict(&results));
    }
}

static void the_median_is_the_middle_sample(void **state)
{
    (void)state;
    const Timing odd = timing_of((double[]){9, 1, 2}, 3);
    assert_true(odd.median == 2 && odd.least == 1 && odd.most == 9);
    assert_near(timing_of((double[]){9, 1, 4, 2}, 4).median, 3, 0);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_textbook_stage_notices_another_step_or_viscosity),
        cmocka_unit_test(a_part_that_does_not_fit_says_so_and_takes_nothing),
        cmocka_unit_test(conservation_fails_with_no_rate_or_with_a_lost_component),
        cmocka_unit_test(one_lost_point_shows_in_the_error),
        cmocka_unit_test(any_wrong_part_fails_the_verdict),
        cmocka_unit_test(the_median_is_the_middle_sample),
    };
    return RUN_TESTS(argc, argv, tests);
}
