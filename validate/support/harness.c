#include "support/harness.h"

#include "platform/base/gpu_choice.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SKIPPED = 77 };

Device test_device;

int run_tests_on_device(int argc, char **argv, const struct CMUnitTest *tests, int count)
{
    const DeviceKind kind = argc > 1 && strcmp(argv[1], "gpu") == 0 ? GPU : CPU;
    if (kind == GPU && gpu_take() != OK) {
        printf("skipped: %s\n", failure_message());
        return SKIPPED;
    }
    if (argc > 2) /* a pattern for the names of the tests to run */
        cmocka_set_test_filter(argv[2]);
    MPI_Init(&argc, &argv);
    /* A rank that fails must end the others, which may be waiting for it. */
    if (rank_count(MPI_COMM_WORLD) > 1)
        setenv("CMOCKA_TEST_ABORT", "1", 1);
    assert_ok(device_open(kind, &test_device));
    const int failures = _cmocka_run_group_tests(argv[0], tests, count, NULL, NULL);
    device_close(&test_device);
    MPI_Finalize();
    return failures > 0;
}

void check_status(Status status, Status expected, const char *words, const char *file, int line)
{
    if (status == expected && strstr(failure_message(), words))
        return;
    print_error("status %d, expected %d \"%s\": %s\n", status, expected, words, failure_message());
    _fail(file, line);
}

void check_near(double value, double expected, double tolerance, const char *file, int line)
{
    if (fabs(value - expected) <= tolerance)
        return;
    print_error("%s:%d: %.17g is not within %g of %.17g\n", file, line, value, tolerance, expected);
    _fail(file, line);
}
