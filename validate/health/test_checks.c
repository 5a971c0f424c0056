/* Each check passes on a sound device, and fails when its result is spoiled. */
#include "platform/base/device_ops.h"
#include "support/harness.h"
#include "tools/health/checks.h"

#include <string.h>

typedef Status (*CheckFunction)(Checker *checker, const Task *task, Finding *finding);

typedef enum { NOTHING, WRONG_VALUE, NOT_A_NUMBER, DRIFT } Harm;

static Algebra sound;
static struct {
    Harm harm;
    int64_t place;
    int calls;
} spoiler;

/* A drift is in the last bit and spares the first run, so only a repeat can show it. */
static Status spoil(void *values, Precision precision)
{
    union {
        double wide;
        float narrow;
    } value;
    const size_t bytes = real_bytes(precision);
    char *at = (char *)values + spoiler.place * bytes;
    TRY(device_copy_now(&test_device, &value, at, bytes));
    double x = precision == DOUBLE ? value.wide : value.narrow;
    if (spoiler.harm == WRONG_VALUE)
        x += precision == DOUBLE ? 1e-6 : 1e-2;
    if (spoiler.harm == NOT_A_NUMBER)
        x = NAN;
    if (spoiler.harm == DRIFT && spoiler.calls++ > 0)
        x *= 1 + precision_epsilon(precision);
    if (precision == DOUBLE)
        value.wide = x;
    else
        value.narrow = (float)x;
    return device_copy_now(&test_device, at, &value, bytes);
}

static Status spoiled_multiply(const Algebra *algebra, Precision precision, const Product *product)
{
    TRY(sound.multiply(algebra, precision, product));
    return spoil(product->c.values, precision);
}

/* The vectors follow the matrices, so a place reaches either. */
static Status spoiled_solve(const Algebra *algebra, const Systems *systems)
{
    TRY(sound.solve(algebra, systems));
    return spoil(systems->matrices, DOUBLE);
}

static Status wild_pivot_solve(const Algebra *algebra, const Systems *systems)
{
    TRY(sound.solve(algebra, systems));
    return device_copy_now(&test_device, pivots_of(systems, 2), &(int){1 << 30}, sizeof(int));
}

static Status silent_factor(const Algebra *algebra, const Systems *systems)
{
    TRY(sound.factor(algebra, systems));
    return device_zero(&test_device, systems->singular, sizeof(int) * systems->count);
}

static Status slandering_factor(const Algebra *algebra, const Systems *systems)
{
    TRY(sound.factor(algebra, systems));
    return device_copy_now(&test_device, systems->singular + 1, &(int){3}, sizeof(int));
}

static int open_algebra(void **state)
{
    (void)state;
    sound = algebra_of_loops(&test_device);
#ifdef WHORL_HAS_CUDA
    if (test_device.kind == GPU)
        assert_ok(algebra_of_cublas(&test_device, &sound));
#endif
    return 0;
}

static int close_algebra(void **state)
{
    (void)state;
    if (sound.close)
        sound.close(&sound);
    return 0;
}

static Finding run(CheckFunction check, Task task, Algebra algebra)
{
    Checker checker = {.run.device = &test_device, .algebra = algebra, .pool.device = &test_device};
    Finding finding = finding_blank();
    assert_ok(check(&checker, &task, &finding));
    pool_release(&checker.pool);
    return finding;
}

static void assert_fault(Finding finding, const char *words)
{
    assert_int_equal(finding.verdict, FAULT);
    if (!strstr(finding.reason, words))
        fail_msg("\"%s\" lacks \"%s\"", finding.reason, words);
}

static void assert_each_harm_is_found(CheckFunction check, Task task, int64_t place)
{
    static const char *const words[] = {
        [WRONG_VALUE] = "the error is", [NOT_A_NUMBER] = "not a number", [DRIFT] = "changes"};
    Algebra spoiled = sound;
    spoiled.multiply = spoiled_multiply;
    spoiled.solve = spoiled_solve;
    for (Harm harm = NOTHING; harm <= DRIFT; harm++) {
        spoiler.harm = harm;
        spoiler.place = place;
        spoiler.calls = 0;
        const Finding finding = run(check, task, spoiled);
        if (harm == NOTHING)
            assert_int_equal(finding.verdict, PASS);
        else
            assert_fault(finding, words[harm]);
    }
}

static void a_spoiled_product_fails(void **state)
{
    (void)state;
    enum { ROWS = 131, COLUMNS = 97 };
    const int64_t last_row = 40 * ROWS + ROWS - 1;
    const int64_t last_column = (COLUMNS - 1) * ROWS + 7;
    const int64_t sampled = (int64_t)(random_key(0, 999) % ((uint64_t)ROWS * COLUMNS));
    for (Precision precision = DOUBLE; precision <= SINGLE; precision++) {
        const Task task = {precision, .rows = ROWS, .columns = COLUMNS, .terms = 23};
        assert_each_harm_is_found(check_product, task, last_row);
        assert_each_harm_is_found(check_product, task, last_column);
        assert_each_harm_is_found(check_product, task, sampled);
    }
}

static void a_spoiled_factor_or_solution_fails(void **state)
{
    (void)state;
    enum { N = 19, BATCH = 5 };
    const Task task = {.order = N, .batch = BATCH};
    assert_each_harm_is_found(check_lu, task, 3 * N * N + 4);           /* in L */
    assert_each_harm_is_found(check_lu, task, 2 * N * N - N);           /* in U */
    assert_each_harm_is_found(check_lu, task, BATCH * N * (N + 1) - 1); /* in x */
    Algebra wild = sound;
    wild.solve = wild_pivot_solve;
    assert_fault(run(check_lu, task, wild), "matrix 2 has a pivot outside");
}

static void just_the_singular_matrix_must_be_reported(void **state)
{
    (void)state;
    const Task task = {.order = 19, .batch = 6};
    const Finding finding = run(check_singular, task, sound);
    assert_int_equal(finding.verdict, PASS);
    assert_near(finding.figures[SINGULAR_INDEX], 4, 0);

    Algebra algebra = sound;
    algebra.factor = silent_factor;
    assert_fault(run(check_singular, task, algebra), "matrix 4 is singular, but");
    algebra.factor = slandering_factor;
    assert_fault(run(check_singular, task, algebra), "matrix 1 is reported singular");
    assert_fault(run(check_lu, task, algebra), "matrix 1 is reported singular");
}

static void lapack_passes_the_same_checks(void **state)
{
    (void)state;
    Algebra lapack = {0};
    if (test_device.kind == GPU || algebra_of_lapack(&lapack) != OK)
        skip();
    assert_int_equal(run(check_lu, (Task){.order = 172, .batch = 2}, lapack).verdict, PASS);
    assert_int_equal(run(check_singular, (Task){.order = 172, .batch = 2}, lapack).verdict, PASS);
}

static void a_spoiled_sum_fails(void **state)
{
    (void)state;
    assert_int_equal(run(check_vector, (Task){0}, sound).verdict, PASS);
    const double spoiled[] = {1 + 0x1p-49, 0, NAN, INFINITY};
    for (int i = 0; i < 3 * COUNT_OF(spoiled); i++) {
        double sums[3] = {1, 1, 1};
        sums[i % 3] = spoiled[i / 3];
        Finding finding = finding_blank();
        verify_sums(sums, 3, &finding);
        assert_int_equal(finding.verdict, FAULT);
    }
}

static Status write_count(const void *last_word)
{
    spoiler.calls++;
    return device_copy_now(&test_device, (void *)last_word, &spoiler.calls, sizeof(int));
}

/* The vector addition and the all-to-all repeat through the same function. */
static void a_change_in_the_last_word_of_a_large_result_fails(void **state)
{
    (void)state;
    const size_t bytes = TRIAL_BYTES + 3 * sizeof(int);
    Checker checker = {.run.device = &test_device, .pool.device = &test_device};
    char *result = pool_take(&checker.pool, bytes);
    void *copy = pool_take_host(&checker.pool, bytes);
    const Trial trial = {NULL, write_count, result + bytes - sizeof(int), result, bytes, copy};
    Finding finding = finding_blank();
    assert_ok(trial_run(&checker, &trial, &finding));
    assert_fault(finding, "changes between repeats");
    pool_release(&checker.pool);
}

static void a_wrong_word_names_its_sender(void **state)
{
    (void)state;
    uint64_t inbox[] = {message_word(0, 1, 0), message_word(0, 1, 1), message_word(2, 1, 0),
                        message_word(2, 1, 1)};
    Finding finding = finding_blank();
    verify_inbox(inbox, 2, 1, 3, &finding);
    assert_int_equal(finding.verdict, PASS);
    inbox[3] ^= 1U;
    verify_inbox(inbox, 2, 1, 3, &finding);
    assert_fault(finding, "from rank 2");
    assert_near(finding.error, 1, 0);
}

/* Spoils a value in each plane of the velocity that is copied, to the device or from it. */
static Status copy_badly(const Device *device, void *to, size_t to_stride, const void *from,
                         size_t from_stride, size_t row_bytes, size_t rows)
{
    TRY(cpu_ops.copy_rows(device, to, to_stride, from, from_stride, row_bytes, rows));
    if (row_bytes == sizeof(double[11][14]))
        ((double *)to)[17] += spoiler.harm == NOT_A_NUMBER && spoiler.calls++ > 30 ? NAN : 1e-11;
    return OK;
}

static Finding run_stage(Device *device)
{
    const Case settings = {.flow.grid.n = {9, 11, 14}};
    Checker checker = {.run = {.comm = MPI_COMM_WORLD, .device = device, .settings = &settings},
                       .pool.device = device};
    Finding finding = finding_blank();
    assert_ok(check_stage(&checker, NULL, &finding));
    pool_release(&checker.pool);
    return finding;
}

static void a_spoiled_flow_fails(void **state)
{
    (void)state;
    assert_int_equal(run_stage(&test_device).verdict, PASS);
    if (test_device.kind == GPU)
        return;
    DeviceOps ops = cpu_ops;
    ops.copy_rows = copy_badly;
    Device device = test_device;
    device.ops = &ops;
    spoiler.calls = 0;
    spoiler.harm = WRONG_VALUE;
    assert_fault(run_stage(&device), "the error is");
    spoiler.harm = NOT_A_NUMBER;
    assert_fault(run_stage(&device), "not a number");
}

#define WITH_ALGEBRA(test) cmocka_unit_test_setup_teardown(test, open_algebra, close_algebra)

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        WITH_ALGEBRA(a_spoiled_product_fails),
        WITH_ALGEBRA(a_spoiled_factor_or_solution_fails),
        WITH_ALGEBRA(just_the_singular_matrix_must_be_reported),
        WITH_ALGEBRA(a_spoiled_sum_fails),
        cmocka_unit_test(lapack_passes_the_same_checks),
        cmocka_unit_test(a_change_in_the_last_word_of_a_large_result_fails),
        cmocka_unit_test(a_wrong_word_names_its_sender),
        cmocka_unit_test(a_spoiled_flow_fails),
    };
    return RUN_TESTS(argc, argv, tests);
}
