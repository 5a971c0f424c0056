#include "support/harness.h"

#include "platform/base/random.h"
#include "run/case/case.h"
#include "run/output/schedule.h"

#include <stdio.h>

/* Intervals of a and b thousandths, whose multiples are known exactly in integers. */
static void landings_are_the_multiples_each_once(void **state)
{
    (void)state;
    for (int trial = 0; trial < 200; trial++) {
        const int a = 1 + (int)(random_key(1, trial) % 300);
        const int b = 1 + (int)(random_key(2, trial) % 300);
        const int end = a * 40 + trial % 2;
        double time = 0;
        for (int exact = 0; exact < end;) {
            exact = MIN(MIN((exact / a + 1) * a, (exact / b + 1) * b), end);
            const double next[] = {next_multiple(a / 1e3, time), next_multiple(b / 1e3, time),
                                   next_multiple(NEVER, time), next_multiple(EVERY_STEP, time),
                                   next_multiple(ENDS_ONLY, time)};
            time = next_landing(next, COUNT_OF(next), end / 1e3);
            assert_near(time, exact / 1e3, 0);
            assert_int_equal(same_time(next[0], time), exact % a == 0);
        }
    }
}

static void a_typed_third_leaves_no_sliver(void **state)
{
    (void)state;
    const double third = 0.333333333333;
    const double next = next_multiple(third, 0.7);
    assert_near(next_landing(&next, 1, 1), 1, 0);
    const double shared = next_landing((double[]){next, 1}, 2, 5);
    assert_near(next_multiple(1, shared), 2, 0);
    assert_near(next_multiple(third, shared), 4 * third, 0);
}

static Status read_limit(const char *text, Case *settings)
{
    char yaml[256];
    snprintf(yaml, sizeof yaml,
             "{problem: flow, grid: 8, initial: {kind: abc}, physics: {viscosity: 1},\n"
             " time: {end: 1, wall_limit: '%s'}}",
             text);
    return case_parse("case", yaml, NO_OVERRIDES, settings);
}

static void durations_are_read_as_typed_or_refused(void **state)
{
    (void)state;
    static const struct {
        const char *text;
        double seconds;
    } good[] = {{"11h30m", 41400}, {"11H 30M", 41400},     {"1.5 hours", 5400}, {"2d3s", 172803},
                {"10min", 600},    {"0.5s", 0.5},          {"90", 90},          {"11:30:05", 41405},
                {"Never", NEVER},  {"1-12:00:00", 129600}, {"auto", JOB_LIMIT}};
    static const char *const bad[] = {"11:30", "1h30", "30m1h", "5ms",    "1 month", "0s",
                                      "-1h",   "h",    "1,5h",  "1.2.3h", "1-12",    "1:2:3:4"};
    static Case settings;
    for (int i = 0; i < COUNT_OF(good); i++) {
        assert_ok(read_limit(good[i].text, &settings));
        assert_near(settings.time.wall_limit, good[i].seconds, 0);
    }
    for (int i = 0; i < COUNT_OF(bad); i++)
        assert_fails(read_limit(bad[i], &settings), BAD_INPUT, "time.wall_limit");
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(landings_are_the_multiples_each_once),
        cmocka_unit_test(a_typed_third_leaves_no_sliver),
        cmocka_unit_test(durations_are_read_as_typed_or_refused),
    };
    return RUN_TESTS(argc, argv, tests);
}
