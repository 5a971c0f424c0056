/* A series as people save it again, between launches and during one. */
#include "formats/series.h"
#include "support/harness.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define HEADER "step,time,energy\n"
#define ROWS "0,0,0.125\n1,0.5,1e-05\n10,2,-3\n"

static const ColumnNames COLUMNS = {3, (const char *const[]){"step", "time", "energy"}};
static FilePath path, aside;

static void overwrite(const char *text)
{
    FILE *file = fopen(path.text, "w");
    fputs(text, file);
    fclose(file);
}

static void expect_text(const FilePath *name, const char *expected)
{
    char text[512] = "";
    const int file = open(name->text, O_RDONLY);
    assert_true(read(file, text, sizeof text - 1) >= 0);
    close(file);
    assert_string_equal(text, expected);
}

static Status load(const char *text, Series *series)
{
    overwrite(text);
    return series_load(path.text, COLUMNS, 3, 10, (Log){0}, series);
}

static void expect_reading(const char *text, const char *clean, bool is_kept_aside)
{
    Series series;
    assert_ok(load(text, &series));
    assert_ok(series_open(&series));
    series_close(&series);
    expect_text(&path, clean);
    assert_int_equal(file_exists(aside.text), is_kept_aside);
    if (is_kept_aside)
        expect_text(&aside, text);
    assert_ok(remove_file(aside.text));
}

static void every_dialect_gives_whorls_own(void **state)
{
    (void)state;
    static const char *const TEXTS[] = {
        HEADER ROWS "11,3,4\n12,",
        "step;time;energy\n0;0;0,125\n1;0,5;1,00E-05\n10;2;-3\n",
        "\xef\xbb\xbfstep\ttime\tenergy\r\n0\t0\t0.125\r\n1\t0.5\t1E-05\r\n\t\t\r\n10\t2\t-3",
        "\"step\",\"time\",\"energy\"\r\"0\",\"0\",\"0,125\"\r1,\"0,5\",1e-05\r10,2,-3\r",
        "Energy, Time, Step,\n4,3,11,\n-3, 2, 10,\n0.125, 0, 0,\n1e-05, 0.5, 1,",
        "# step time energy\n0.0e+00  0 0.125\n 1.0 0.50 1.0e-05\n1e1 2 -3\n",
        HEADER "0,0.0,0.125\n1,0.5,1e-05\n1,0.5,1e-05\n10,2.0,-3\n",
    };
    for (int i = 0; i < COUNT_OF(TEXTS); i++)
        expect_reading(TEXTS[i], HEADER ROWS, false);
}

static void notes_are_kept_aside(void **state)
{
    (void)state;
    static const char *const TEXTS[] = {
        "# my run\nsep=,\n" HEADER ROWS,
        HEADER "0,0,0.125\n# here it turns\n1,0.5,1e-05\n10,2,-3\nmean,1,2\n",
        ",step,time,energy\n0,0,0,0.125\n1,1,0.5,1e-05\n2,10,2,-3\n",
        "step,time,energy,remark\n0,0,0.125\n1,0.5,1e-05,\"odd, this\"\n10,2,-3,\n",
    };
    for (int i = 0; i < COUNT_OF(TEXTS); i++)
        expect_reading(TEXTS[i], HEADER ROWS, true);
}

static void what_is_missing_stays_missing(void **state)
{
    (void)state;
    expect_reading("step,time\n0,0\n1,0.5\n10,2\n", "step,time\n0,0\n1,0.5\n10,2\n", false);
    expect_reading(HEADER "0,0,0.125\n10,2,-3\n11,3,4\n", HEADER "0,0,0.125\n10,2,-3\n", false);
    expect_reading(HEADER "0,0,0.125\n1,0.5,1", HEADER "0,0,0.125\n", false);
    expect_reading("", HEADER, false);
}

static void what_is_in_doubt_is_refused(void **state)
{
    (void)state;
    static const char *const CASES[][2] = {
        {ROWS, "no header"},
        {"step,time,E\n" ROWS, "none named energy"},
        {"step,time,time\n" ROWS, "time twice"},
        {HEADER "0,0,0,125\n1,0.5,1e-05\n10,2,-3\n", "line 2 is not a row"},
        {HEADER "0,0,12.5%\n1,0.5,1e-05\n10,2,-3\n", "line 2 is not a row"},
        {HEADER "0,0,\"1,250\"\n1,0.5,1e-05\n10,2,-3\n", "thousands"},
        {HEADER ROWS "1,0.5,7\n", "lines 3 and 5 contradict"},
        {HEADER "0,0,0.125\n1,5,1e-05\n10,2,-3\n", "lines 3 and 4 contradict"},
    };
    for (int i = 0; i < COUNT_OF(CASES); i++) {
        Series series;
        assert_fails(load(CASES[i][0], &series), BAD_INPUT, CASES[i][1]);
        series_close(&series);
        expect_text(&path, CASES[i][0]);
    }
}

static void changes_during_a_launch_are_undone(void **state)
{
    (void)state;
    Series series;
    assert_ok(load(HEADER ROWS, &series));
    assert_ok(series_open(&series));
    overwrite(HEADER "0,0,0.125\n");
    series_append(&series, (double[]){11, 3, 4});
    assert_ok(remove_file(path.text));
    series_append(&series, (double[]){12, 4, 5});
    assert_false(file_exists(aside.text));
    assert_ok(save_text(path.text, "# mine\n" HEADER));
    assert_ok(series_sync(&series));
    expect_text(&aside, "# mine\n" HEADER);
    expect_text(&path, HEADER ROWS "11,3,4\n12,4,5\n");

    /* Neither its size nor its time shows this one. */
    assert_true(write_at(series.file, "S", 1, 0));
    assert_int_equal(fstat(series.file, &series.state), 0);
    assert_ok(series_finish(&series));
    expect_text(&path, HEADER ROWS "11,3,4\n12,4,5\n");
    series_close(&series);
    assert_ok(remove_file(aside.text));
}

int main(int argc, char **argv)
{
    char folder[] = "/tmp/whorl-series-XXXXXX";
    path = file_path("%s/series.csv", mkdtemp(folder));
    aside = file_path("%s/series.edited.csv", folder);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_dialect_gives_whorls_own),
        cmocka_unit_test(notes_are_kept_aside),
        cmocka_unit_test(what_is_missing_stays_missing),
        cmocka_unit_test(what_is_in_doubt_is_refused),
        cmocka_unit_test(changes_during_a_launch_are_undone),
    };
    const int failures = RUN_TESTS(argc, argv, tests);
    unlink(path.text);
    return failures + (rmdir(folder) != 0);
}
