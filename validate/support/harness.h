/* Runs cmocka tests under MPI, on the device that the first argument names. */
#pragma once

#include "platform/base/device.h"
#include "platform/base/ranks.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

extern Device test_device;

/* As main's last line. Asked for a GPU that is not there, it reports "skipped". */
#define RUN_TESTS(argc, argv, tests) run_tests_on_device(argc, argv, tests, COUNT_OF(tests))
int run_tests_on_device(int argc, char **argv, const struct CMUnitTest *tests, int count);

#define assert_ok(call) check_status(call, OK, "", __FILE__, __LINE__)
/* The call must fail with this status, and a message that holds these words. */
#define assert_fails(call, status, words) check_status(call, status, words, __FILE__, __LINE__)
void check_status(Status status, Status expected, const char *words, const char *file, int line);

/* Fails on NaN. */
#define assert_near(value, expected, tolerance)                                                    \
    check_near(value, expected, tolerance, __FILE__, __LINE__)
void check_near(double value, double expected, double tolerance, const char *file, int line);
