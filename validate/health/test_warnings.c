/* What the inventory points out, on made-up GPUs. */
#include "support/harness.h"
#include "tools/health/findings.h"
#include "tools/health/inventory.h"

#include <stdio.h>
#include <string.h>

enum { RANKS = 4 };

static Identity gpus[RANKS];

static int make_equal_gpus(void **state)
{
    (void)state;
    for (int rank = 0; rank < RANKS; rank++) {
        gpus[rank] = (Identity){.name = "H100", .free_bytes = 79 * GIB, .total_bytes = 80 * GIB};
        snprintf(gpus[rank].host, sizeof gpus[rank].host, "node%d", rank / 2);
        snprintf(gpus[rank].uuid, sizeof gpus[rank].uuid, "GPU-%d", rank);
    }
    return 0;
}

/* With NULL, that there is none. */
static void assert_only_warning(const Warnings *warnings, const char *words)
{
    assert_int_equal(warnings->count, words != NULL);
    if (words && !strstr(warnings->lines[0], words))
        fail_msg("\"%s\" lacks \"%s\"", warnings->lines[0], words);
}

static void assert_placement(const char *words)
{
    Warnings warnings = {0};
    warn_of_placement(gpus, RANKS, &warnings);
    assert_only_warning(&warnings, words);
    make_equal_gpus(NULL);
}

static void the_odd_gpu_is_named(void **state)
{
    (void)state;
    assert_placement(NULL);
    gpus[3].name[0] = 'A';
    assert_placement("unequal GPUs: rank 3 on node1 has A100");
    gpus[1].free_bytes = gpus[1].total_bytes = 40 * GIB;
    assert_placement("unequal GPUs: rank 1 on node0 has H100 with 40.0 GiB");
    gpus[2].driver[0] = '5';
    assert_placement("unequal drivers: rank 2");
    gpus[3] = gpus[2];
    assert_placement("shared GPU: ranks 2 and 3 both have GPU-2 on node1");
    gpus[0].free_bytes = 50 * GIB;
    assert_placement("busy GPU: 30.0 GiB of that of rank 0");
}

static void assert_speed(const double *seconds, int ranks, const char *words)
{
    Finding findings[RANKS];
    for (int rank = 0; rank < ranks; rank++)
        findings[rank].figures[SECONDS] = seconds[rank];
    const double median = median_seconds(findings, ranks);
    Warnings warnings = {0};
    for (int rank = 0; rank < ranks; rank++)
        warn_of_speed(gpus, ranks, rank, seconds[rank] / median, "LU", &warnings);
    assert_only_warning(&warnings, words);
}

static void a_far_slower_rank_is_named(void **state)
{
    (void)state;
    assert_speed((double[]){1, 1.2, 0.9, 1.1}, 4, NULL);
    assert_speed((double[]){1, 0.1, 1, 1}, 4, NULL);
    assert_speed((double[]){1, NAN, 1, 1}, 4, NULL);
    assert_speed((double[]){1, 1, 3, 1}, 4, "slow rank: rank 2 on node1 takes 3.0 times");
    assert_speed((double[]){2, 1}, 2, "slow rank: rank 0 on node0 takes 2.0 times");
    gpus[1] = gpus[0];
    assert_speed((double[]){2, 1}, 2, NULL);
}

static void warnings_that_are_left_out_are_counted(void **state)
{
    (void)state;
    Warnings warnings = {0};
    for (int rank = 0; rank < 100; rank++)
        warn_of(&warnings, "rank %d", rank);
    assert_int_equal(warnings.count, 32);
    assert_string_equal(warnings.lines[30], "rank 30");
    assert_string_equal(warnings.lines[31], "and 69 more, not shown");
}

/* NVIDIA gives 1555 GB/s for the A100 with 40 GB. */
static void the_peak_follows_from_the_clock_and_the_bus(void **state)
{
    (void)state;
    assert_near(peak_bandwidth(&(Identity){.memory_khz = 1215000, .bus_bits = 5120}), 1555, 0.5);
    assert_true(isnan(peak_bandwidth(&(Identity){0})));
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(the_odd_gpu_is_named, make_equal_gpus),
        cmocka_unit_test_setup(a_far_slower_rank_is_named, make_equal_gpus),
        cmocka_unit_test(warnings_that_are_left_out_are_counted),
        cmocka_unit_test(the_peak_follows_from_the_clock_and_the_bus),
    };
    return RUN_TESTS(argc, argv, tests);
}
