/* Both libraries, in a process that has a locale, floating-point traps and threads of its own. */
#include "support/harness.h"

#include "platform/base/timed_barrier.h"

#include <fenv.h>
#include <locale.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <whorl_fft.h>
#include <whorl_flow.h>

enum { TRAPS = FE_DIVBYZERO | FE_INVALID | FE_OVERFLOW, POINTS = 8 * 8 * 8 };

static const char CASE[] = "{problem: flow, grid: 8, device: cpu, physics: {viscosity: 0.1},"
                           " initial: {kind: formula, fields: {u: 0.5*sin(y), v: 1.5*cos(x+z)}},"
                           " time: {end: 0.2}}";
static const WhorlFftOptions OPTIONS = {.n = {8, 8, 8}};

static WhorlFlow *opened(const char *override, const char *second)
{
    WhorlFlow *flow = NULL;
    const char *const overrides[] = {override, second, NULL};
    assert_int_equal(whorl_flow_from_yaml(MPI_COMM_SELF, CASE, overrides, 0, &flow), WHORL_FLOW_OK);
    return flow;
}

static bool has_callers_settings(void)
{
    return fegetexcept() == TRAPS && fegetround() == FE_UPWARD &&
           *localeconv()->decimal_point == ',';
}

static int note_settings(void *has_them)
{
    *(bool *)has_them = has_callers_settings();
    return 0;
}

typedef struct {
    double u[POINTS];
    _Alignas(16) double spectrum[2 * POINTS];
    bool callback_had_settings;
} Results;

static void compute(Results *results)
{
    WhorlFlow *flow = opened(NULL, NULL);
    assert_int_equal(whorl_flow_advance(flow, 0.2, note_settings, &results->callback_had_settings),
                     0);
    assert_int_equal(whorl_flow_get(flow, "u", results->u), 0);
    assert_int_equal(whorl_flow_close(flow), 0);

    WhorlFft *plan = NULL;
    memcpy(results->spectrum, results->u, sizeof results->u);
    assert_int_equal(whorl_fft_create(MPI_COMM_SELF, &OPTIONS, &plan), 0);
    assert_int_equal(whorl_fft_forward(plan, results->spectrum, results->spectrum), 0);
    whorl_fft_destroy(plan);

    /* At rest the bounds on the step divide by zero, and a flow that blows up overflows. */
    flow = opened("initial.fields={u: 0}", NULL);
    assert_int_equal(whorl_flow_step(flow), 0);
    assert_int_equal(whorl_flow_close(flow), 0);
    flow = opened("time={step: 1e100, end: 1e102}", "physics.viscosity=0");
    assert_int_equal(whorl_flow_advance(flow, 1e102, NULL, NULL), WHORL_FLOW_FAILED);
    assert_int_equal(whorl_flow_close(flow), 0);
}

static void the_callers_locale_traps_and_rounding_change_no_bit_and_stay(void **state)
{
    (void)state;
    static Results plain;
    static Results hosted;
    compute(&plain);
    setenv("LOCPATH", LOCALES, 1);
    assert_non_null(setlocale(LC_ALL, "de_DE.UTF-8"));
    fesetround(FE_UPWARD);
    feenableexcept(TRAPS);
    compute(&hosted);
    const bool have_stayed = has_callers_settings();
    fesetenv(FE_DFL_ENV);
    setlocale(LC_ALL, "C");
    assert_true(have_stayed && hosted.callback_had_settings);
    assert_memory_equal(plain.u, hosted.u, sizeof plain.u);
    assert_memory_equal(plain.spectrum, hosted.spectrum, sizeof plain.spectrum);
}

typedef struct {
    WhorlFlow *flow;
    pthread_t thread;
    _Atomic int returned; /* of the other thread's calls */
    int returned_during_advance;
    double u[POINTS];
} Race;

static void *call_both_libraries(void *context)
{
    Race *race = context;
    WhorlFftLayout layout;
    race->returned += whorl_flow_steps(race->flow) == 1;
    race->returned += whorl_fft_layout(&OPTIONS, 1, 0, &layout) == WHORL_FFT_OK;
    race->returned += whorl_flow_get(race->flow, "u", race->u) == WHORL_FLOW_OK;
    return NULL;
}

static int let_another_thread_try(void *context)
{
    Race *race = context;
    if (whorl_flow_steps(race->flow) > 1)
        return 0;
    assert_int_equal(whorl_flow_get(race->flow, "u", race->u), WHORL_FLOW_OK);
    assert_int_equal(whorl_flow_close(race->flow), WHORL_FLOW_BAD_INPUT);
    assert_int_equal(pthread_create(&race->thread, NULL, call_both_libraries, race), 0);
    while (race->returned == 0)
        sleep_seconds(0.001);
    sleep_seconds(0.1);
    race->returned_during_advance = race->returned;
    return 0;
}

static void another_thread_waits_for_its_turn_but_a_callback_does_not(void **state)
{
    (void)state;
    Race race = {.flow = opened("time.step=0.05", NULL)};
    assert_int_equal(whorl_flow_advance(race.flow, 0.2, let_another_thread_try, &race), 0);
    pthread_join(race.thread, NULL);
    assert_int_equal(race.returned_during_advance, 1);
    assert_int_equal(race.returned, 3);
    double u[POINTS];
    assert_int_equal(whorl_flow_get(race.flow, "u", u), 0);
    assert_memory_equal(u, race.u, sizeof u);
    assert_int_equal(whorl_flow_close(race.flow), 0);
}

/* MPI itself would end the program. */
static bool both_refuse_after_finalize(void)
{
    const WhorlFftOptions options = {.n = {4, 4, 4}};
    WhorlFft *plan = NULL;
    WhorlFlow *flow = NULL;
    return whorl_fft_create(MPI_COMM_WORLD, &options, &plan) == WHORL_FFT_BAD_INPUT &&
           strstr(whorl_fft_message(), "MPI_Finalize") &&
           whorl_fft_create_fortran(0, &options, &plan) == WHORL_FFT_BAD_INPUT &&
           whorl_flow_from_file(MPI_COMM_WORLD, "none", NULL, 0, &flow) == WHORL_FLOW_BAD_INPUT &&
           strstr(whorl_flow_message(), "MPI_Finalize");
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_callers_locale_traps_and_rounding_change_no_bit_and_stay),
        cmocka_unit_test(another_thread_waits_for_its_turn_but_a_callback_does_not)};
    const int status = RUN_TESTS(argc, argv, tests);
    return status != 0 ? status : !both_refuse_after_finalize();
}
