/* gpu.csv, from runs on CPUs that bear the UUIDs of fake_nvml.c. Ranks 0 and 2 share GPU-0. */
#include "platform/base/symbols.h"
#include "platform/base/timed_barrier.h"
#include "run/problem/problem.h"
#include "support/harness.h"

#include <ftw.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

extern int fake_nvml_has_driver, fake_nvml_sessions;

static const char FLOW[] = "{problem: flow, grid: 8, initial: {kind: abc}, physics: {viscosity: 1},"
                           " time: {end: 0.02, step: 0.01}, output: {gpu_every: 1h}}";
static const char ROUNDTRIP[] = "{problem: roundtrip, grid: 4, output: {gpu_every: 1h}}";

static FilePath folder, log_path;
static int gpus;

static int set_up(void **state)
{
    (void)state;
    const int rank = rank_of(MPI_COMM_WORLD);
    folder = file_path("gpu_log_XXXXXX");
    if (rank == 0)
        assert_non_null(mkdtemp(folder.text));
    MPI_Bcast(&folder, sizeof folder, MPI_BYTE, 0, MPI_COMM_WORLD);
    log_path = file_path("%s/" GPU_FILE, folder.text);
    snprintf(test_device.uuid, sizeof test_device.uuid, "GPU-%d", rank % 2);
    gpus = MIN(rank_count(MPI_COMM_WORLD), 2);
    fake_nvml_has_driver = 1;
    return 0;
}

static int remove_entry(const char *path, const struct stat *facts, int kind, struct FTW *walk)
{
    (void)facts, (void)kind, (void)walk;
    return remove(path);
}

static int tear_down(void **state)
{
    (void)state;
    assert_int_equal(fake_nvml_sessions, 0);
    MPI_Barrier(MPI_COMM_WORLD);
    return rank_of(MPI_COMM_WORLD) == 0 ? nftw(folder.text, remove_entry, 4, FTW_DEPTH) : 0;
}

static void run(const char *yaml, char *override, bool fresh)
{
    Case settings;
    AvailableMemory available;
    assert_ok(case_parse("case", yaml, (Overrides){&override, override != NULL}, &settings));
    memcpy(settings.output.directory, folder.text, sizeof settings.output.directory);
    assert_ok(memory_measure(MPI_COMM_WORLD, &test_device, &available));
    assert_ok(run_case(&(Run){.comm = MPI_COMM_WORLD,
                              .device = &test_device,
                              .available = &available,
                              .settings = &settings,
                              .fresh = fresh}));
}

static double reported(const char *key)
{
    char value[64];
    const FilePath path = file_path("%s/" REPORT_FILE, folder.text);
    return find_line(path.text, key, value, sizeof value) ? strtod(value, NULL) : -1;
}

static int rows_with(const char *words)
{
    FILE *file = fopen(log_path.text, "r");
    assert_non_null(file);
    int count = 0;
    for (char line[512]; fgets(line, sizeof line, file);)
        count += strstr(line, words) != NULL;
    fclose(file);
    return count;
}

static void append(const char *text)
{
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank_of(MPI_COMM_WORLD) == 0) {
        FILE *file = fopen(log_path.text, "a");
        assert_non_null(file);
        fputs(text, file);
        fclose(file);
    }
    MPI_Barrier(MPI_COMM_WORLD);
}

static void any_run_samples_each_gpu_once_and_reports_the_means(void **state)
{
    (void)state;
    const char *const cases[] = {ROUNDTRIP, FLOW};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        run(cases[i], NULL, true);
        assert_int_equal(rows_with("\n"), 1 + gpus);
        assert_int_equal(rows_with("seconds,unix_time,rank,host,uuid,utilisation_percent,"
                                   "memory_gib,power_watts,temperature_celsius\n"),
                         1);
        assert_int_equal(rows_with(",GPU-0,90,6,350.5,60\n"), 1);
        assert_int_equal(rows_with(",GPU-1,91,6,nan,61\n"), gpus - 1);
        assert_near(reported("gpu_samples:"), gpus, 0);
        assert_near(reported("gpu_mean_utilisation_percent:"), gpus == 1 ? 90 : 90.5, 0);
        assert_near(reported("gpu_mean_power_watts:"), 350.5, 0);
    }
}

static void a_restart_drops_a_cut_row_and_counts_on(void **state)
{
    (void)state;
    run(FLOW, NULL, false);
    append("7000.000,1,0,host,GPU-0,1,2,3,4\n7001.0,cut");
    run(FLOW, "time.end=0.04", false);
    assert_int_equal(rows_with("\n"), 2 + 2 * gpus);
    assert_int_equal(rows_with("cut"), 0);
    FILE *file = fopen(log_path.text, "r");
    assert_non_null(file);
    double last = 0;
    for (char line[512]; fgets(line, sizeof line, file);)
        last = strtod(line, NULL);
    fclose(file);
    assert_true(last >= 7000);

    run(FLOW, "output.gpu_every=never", true);
    assert_false(file_exists(log_path.text));
    assert_near(reported("gpu_samples:"), -1, 0);
}

static void rows_reach_the_file_while_the_log_runs(void **state)
{
    (void)state;
    GpuLog log;
    assert_ok(gpu_log_start(MPI_COMM_WORLD, &test_device, log_path.text, 1e-9, &log));
    for (int poll = 0; poll < 3000 && rows_with("GPU-0") < 5; poll++)
        sleep_seconds(0.01);
    assert_true(rows_with("GPU-0") >= 5);
    gpu_log_stop(&log);
    MPI_Barrier(MPI_COMM_WORLD);
    assert_int_equal(rows_with("\n"), 1 + rows_with(",350.5,60\n") + rows_with(",nan,61\n"));
}

static void the_sampler_ignores_the_locale_of_the_process(void **state)
{
    (void)state;
    setenv("LOCPATH", LOCALES, 1);
    assert_non_null(setlocale(LC_ALL, "de_DE.UTF-8"));
    GpuLog log;
    assert_ok(gpu_log_start(MPI_COMM_WORLD, &test_device, log_path.text, 3600, &log));
    gpu_log_stop(&log);
    setlocale(LC_ALL, "C");
    MPI_Barrier(MPI_COMM_WORLD);
    assert_int_equal(rows_with(",GPU-0,90,6,350.5,60\n"), 1);
}

static void a_users_own_file_is_left_alone(void **state)
{
    (void)state;
    append("timestamp, utilization.gpu\n");
    run(ROUNDTRIP, NULL, true);
    assert_int_equal(rows_with("\n"), 1);
    assert_int_equal(rows_with("timestamp"), 1);
}

static void a_run_goes_on_without_nvml_and_the_cause_is_named(void **state)
{
    (void)state;
    GpuLog log;
    fake_nvml_has_driver = 0;
    assert_fails(gpu_log_start(MPI_COMM_WORLD, &test_device, log_path.text, 1, &log), FAILED,
                 "NVML does not start (Driver Not Loaded)");
    run(ROUNDTRIP, NULL, false);
    assert_false(file_exists(log_path.text));
    assert_near(reported("gpu_samples:"), 0, 0);

    fake_nvml_has_driver = 1;
    Gauges *gauges = NULL;
    assert_fails(gauges_open("GPU-7", &gauges), FAILED, "does not know GPU-7");
    assert_fails(symbols_load("libwhorl-absent.so", NULL, 0), FAILED, "libwhorl-absent.so");
    assert_fails(symbols_load("libnvidia-ml.so.1", &(Symbol){"absent", &gauges}, 1), FAILED,
                 "has no absent");
}

#define IN_FOLDER(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        IN_FOLDER(any_run_samples_each_gpu_once_and_reports_the_means),
        IN_FOLDER(a_restart_drops_a_cut_row_and_counts_on),
        IN_FOLDER(rows_reach_the_file_while_the_log_runs),
        IN_FOLDER(the_sampler_ignores_the_locale_of_the_process),
        IN_FOLDER(a_users_own_file_is_left_alone),
        IN_FOLDER(a_run_goes_on_without_nvml_and_the_cause_is_named),
    };
    return RUN_TESTS(argc, argv, tests);
}
