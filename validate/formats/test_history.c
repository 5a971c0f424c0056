/* Samples so large that a piece holds only two, and a save copies the old file in pieces. */
#include "io/formats/ahead.h"
#include "io/formats/history.h"
#include "io/hdf/input.h"
#include "support/harness.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { WIDE = 100 };

static void append(History *history, double time)
{
    *sample_values(history->sample, "time", "") = time;
    sample_values(history->sample, "wide", "")[WIDE - 1] = -time;
    assert_ok(history_append(history));
}

static void expect_samples(const History *history, int count, double last)
{
    Input *input = NULL;
    assert_ok(input_open(history->path.text, &input));
    const Array array = {REAL_VALUES, DOUBLE, 2, {count, WIDE}};
    assert_ok(input_validate(MPI_COMM_SELF, input, "wide", &array));
    double values[WIDE];
    for (int row = 0; row < count; row++) {
        assert_ok(input_read(input, "wide", &array, &(Part){NULL, values, 0, row, 1, 0}));
        assert_near(values[WIDE - 1], row + 1 < count ? -(row + 1) : -last, 0);
    }
    input_close(input);
}

static Sample sample;
static double values[WIDE + 2];
static History history;

static void list_quantities(bool has_more)
{
    sample = (Sample){.values = values};
    sample_add(&sample, "time", "", (Shape){0});
    if (has_more)
        sample_add(&sample, "more", "", (Shape){0});
    sample_add(&sample, "wide", "", (Shape){{WIDE}});
}

/* Saves come at 1 to 5, 7, 9, 12, 15 and 19 samples, so the last three wait. */
static int begin_with_18_samples(void **state)
{
    (void)state;
    char folder[] = "/tmp/whorl-history-XXXXXX";
    assert_non_null(mkdtemp(folder));
    piece_bytes = sizeof(double) * 2 * WIDE;
    list_quantities(false);
    history = (History){.path = file_path("%s/history.h5", folder),
                        .journal_path = file_path("%s/rows", folder),
                        .case_text = "",
                        .sample = &sample};
    assert_ok(history_open(&history, 0, 0));
    for (int time = 1; time <= 18; time++)
        append(&history, time);
    expect_samples(&history, 15, 15);
    return 0;
}

static int leave_nothing(void **state)
{
    (void)state;
    assert_ok(history_open(&history, 0, 0));
    assert_ok(ahead_remove(history.path.text, 99));
    assert_int_equal(rmdir(parent_path(history.path.text).text), 0);
    history_close(&history);
    return 0;
}

static void later_samples_roll_back(void **state)
{
    (void)state;
    assert_ok(history_open(&history, 17, 99));
    expect_samples(&history, 17, 17);
    assert_ok(history_open(&history, 4, 3.5));
    expect_samples(&history, 3, 3);
    append(&history, 3.75);
    expect_samples(&history, 4, 3.75);
}

static void a_torn_sample_is_left_out(void **state)
{
    (void)state;
    const Journal *journal = &history.journal;
    assert_true(write_at(journal->file, "torn", 4, journal->start + 3 * journal->row_bytes - 99));
    assert_ok(history_open(&history, 18, 18));
    expect_samples(&history, 17, 17);
}

static void a_journal_that_outlives_its_save_doubles_nothing(void **state)
{
    (void)state;
    const FilePath kept = file_path("%s.kept", history.journal_path.text);
    assert_int_equal(link(history.journal_path.text, kept.text), 0);
    assert_ok(history_save(&history));
    assert_int_equal(rename(kept.text, history.journal_path.text), 0);
    assert_ok(history_open(&history, 99, 99));
    expect_samples(&history, 18, 18);
}

static void a_release_with_more_quantities_goes_on(void **state)
{
    (void)state;
    list_quantities(true);
    assert_ok(history_open(&history, 18, 18));
    append(&history, 19);
    assert_ok(history_save(&history));
    expect_samples(&history, 19, 19);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, begin_with_18_samples, leave_nothing)

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        TEST(later_samples_roll_back),
        TEST(a_torn_sample_is_left_out),
        TEST(a_journal_that_outlives_its_save_doubles_nothing),
        TEST(a_release_with_more_quantities_goes_on),
    };
    return RUN_TESTS(argc, argv, tests);
}
