/* Samples so large that the buffer holds only two, and a save copies the old file in pieces. */
#include "formats/history.h"
#include "hdf/input.h"
#include "support/harness.h"

#include <math.h>
#include <stdlib.h>
#include <unistd.h>

enum { WIDE = 3 << 19 };

static void append(History *history, double time)
{
    *sample_values(history->sample, "time", "") = time;
    sample_values(history->sample, "wide", "")[WIDE - 1] = -time;
    history->next_save = INFINITY;
    assert_ok(history_append(history));
}

static void expect_times(const History *history, const double *times, int count)
{
    Input *input = NULL;
    assert_ok(input_open(history->path.text, &input));
    const Array array = {REAL_VALUES, DOUBLE, 2, {count, WIDE}};
    assert_ok(input_validate(MPI_COMM_SELF, input, "wide", &array));
    double *values = sample_values(history->sample, "wide", "");
    for (int row = 0; row < count; row++) {
        assert_ok(input_read(input, "wide", &array, &(Part){NULL, values, 0, row, 1, 0}));
        assert_near(values[WIDE - 1], -times[row], 0);
    }
    input_close(input);
}

static void a_full_buffer_is_saved_and_later_samples_roll_back(void **state)
{
    (void)state;
    char folder[] = "/tmp/whorl-history-XXXXXX";
    assert_non_null(mkdtemp(folder));
    Sample sample = {0};
    sample_add(&sample, "time", "", (Shape){0});
    sample_add(&sample, "wide", "", (Shape){{WIDE}});
    sample.values = calloc(sample.width, sizeof(double));
    History history = {
        .path = file_path("%s/history.h5", folder), .case_text = "", .sample = &sample};
    assert_ok(history_open(&history, 0, 0));
    for (int time = 1; time <= 5; time++)
        append(&history, time);
    expect_times(&history, (double[]){1, 2, 3, 4}, 4);
    assert_ok(history_save(&history));

    assert_ok(history_open(&history, 4, 3.5));
    expect_times(&history, (double[]){1, 2, 3}, 3);
    append(&history, 3.75);
    assert_ok(history_save(&history));
    expect_times(&history, (double[]){1, 2, 3, 3.75}, 4);

    assert_ok(history_open(&history, 0, 0));
    assert_int_equal(rmdir(folder), 0);
    history_close(&history);
    free(sample.values);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_full_buffer_is_saved_and_later_samples_roll_back),
    };
    return RUN_TESTS(argc, argv, tests);
}
