/* The shared library, through its public header. */
#include "support/harness.h"

#include "platform/base/pool.h"

#include <math.h>
#include <string.h>
#include <whorl_fft.h>

#define assert_refused(call, words)                                                                \
    do {                                                                                           \
        assert_int_equal(call, WHORL_FFT_BAD_INPUT);                                               \
        assert_non_null(strstr(whorl_fft_message(), words));                                       \
    } while (0)

static WhorlFftOptions options_here(void)
{
    return (WhorlFftOptions){
        .n = {5, 7, 6}, .device = (WhorlFftDevice)test_device.kind, .stream = test_device.stream};
}

/* An impulse at (1, 2, 3) has the spectrum exp(-2 pi i (kx / 5 + 2 ky / 7 + 3 kz / 6)). */
static void an_impulse_goes_there_and_back_on_the_callers_communicator(void **state)
{
    (void)state;
    const double tolerance = 1e-14; /* the bound of docs/roundtrip.md is 1.5e-14 */
    MPI_Comm comm = MPI_COMM_NULL;
    const int world_rank = rank_of(MPI_COMM_WORLD);
    MPI_Comm_split(MPI_COMM_WORLD, world_rank % 2, -world_rank, &comm);
    WhorlFftOptions options = options_here();
    options.values = WHORL_FFT_REAL;
    WhorlFftLayout layout;
    WhorlFft *plan = NULL;
    assert_int_equal(whorl_fft_layout(&options, rank_count(comm), rank_of(comm), &layout), 0);
    assert_int_equal(layout.field_row, 8);
    assert_int_equal(whorl_fft_create(comm, &options, &plan), WHORL_FFT_OK);
    assert_int_not_equal(whorl_fft_exchange(plan), WHORL_FFT_AUTO);

    Pool pool = {.device = &test_device};
    void *field = pool_take(&pool, layout.field_bytes);
    void *spectrum = pool_take(&pool, layout.spectrum_bytes);
    double points[5][7][8] = {0};
    double modes[5 * 7 * 4][2];
    points[1][2][3] = 1;
    assert_ok(device_copy_now(&test_device, field, points + layout.x_first, layout.field_bytes));
    assert_int_equal(whorl_fft_forward(plan, field, spectrum), WHORL_FFT_OK);
    assert_ok(device_copy_now(&test_device, modes, spectrum, layout.spectrum_bytes));
    for (int i = 0, at = 0; i < 5; i++)
        for (int j = layout.y_first; j < layout.y_first + layout.y_count; j++)
            for (int k = 0; k < layout.spectrum_row; k++, at++) {
                const double angle = -2 * PI * ((42 * i + 60 * j + 105 * k) % 210) / 210;
                assert_near(modes[at][0], cos(angle), tolerance);
                assert_near(modes[at][1], sin(angle), tolerance);
            }

    double back[5][7][8];
    assert_int_equal(whorl_fft_inverse(plan, spectrum, field), WHORL_FFT_OK);
    assert_ok(device_copy_now(&test_device, back, field, layout.field_bytes));
    for (int i = 0; i < layout.x_count; i++)
        for (int j = 0; j < 7; j++)
            for (int k = 0; k < 6; k++)
                assert_near(back[i][j][k], points[layout.x_first + i][j][k], tolerance);
    whorl_fft_destroy(plan);
    pool_release(&pool);
    MPI_Comm_free(&comm);
}

static void bad_options_on_one_rank_are_refused_on_all(void **state)
{
    (void)state;
    const bool is_last = rank_of(MPI_COMM_WORLD) == rank_count(MPI_COMM_WORLD) - 1;
    WhorlFftOptions options = options_here();
    WhorlFft *plan = NULL;
    WhorlFftLayout layout;
    assert_refused(whorl_fft_layout(&options, 2, 2, &layout), "rank is 2");
    assert_refused(whorl_fft_create(MPI_COMM_NULL, &options, &plan), "communicator");
    assert_refused(whorl_fft_create(MPI_COMM_WORLD, NULL, &plan), "NULL");
    options.n[1] = is_last ? 0 : 7;
    assert_refused(whorl_fft_create(MPI_COMM_WORLD, &options, &plan), "n[1] is 0");
    options.n[1] = is_last ? 8 : 7;
    if (rank_count(MPI_COMM_WORLD) > 1)
        assert_refused(whorl_fft_create(MPI_COMM_WORLD, &options, &plan), "differ");
    assert_null(plan);
}

static void bad_arrays_on_one_rank_are_refused_on_all(void **state)
{
    (void)state;
    const WhorlFftOptions options = options_here();
    WhorlFft *plan = NULL;
    assert_int_equal(whorl_fft_create(MPI_COMM_WORLD, &options, &plan), WHORL_FFT_OK);
    Pool pool = {.device = &test_device};
    char *field = pool_take(&pool, 4096);
    char *spectrum = pool_take(&pool, 4096);
    const bool is_first = rank_of(MPI_COMM_WORLD) == 0;
    assert_refused(whorl_fft_forward(plan, is_first ? NULL : field, spectrum), "field is NULL");
    assert_refused(whorl_fft_inverse(plan, spectrum, field + (is_first ? 8 : 0)), "aligned");
    assert_refused(whorl_fft_forward(plan, field, is_first ? field + 16 : spectrum), "overlap");
    whorl_fft_destroy(plan);
    pool_release(&pool);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_impulse_goes_there_and_back_on_the_callers_communicator),
        cmocka_unit_test(bad_options_on_one_rank_are_refused_on_all),
        cmocka_unit_test(bad_arrays_on_one_rank_are_refused_on_all),
    };
    return RUN_TESTS(argc, argv, tests);
}
