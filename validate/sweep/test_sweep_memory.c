/* A sweep on a device that never gets freed memory back, as a GPU whose buffers MPI keeps mapped.
 */
#include "platform/base/device_ops.h"
#include "platform/base/files.h"
#include "run/problem/runners.h"
#include "run/sweep/launch.h"
#include "support/harness.h"

static const char CASE[] = "problem: flow\n"
                           "initial: {kind: taylor-green}\n"
                           "physics: {viscosity: 0.01}\n"
                           "time: {end: 0.02}\n"
                           "output: {statistics_every: 0.02, fields_every: 0.02}\n"
                           "sweep: {grid: [32, 48, 40, 44]}\n";

static size_t ever_allocated;

static void *allocate_for_ever(size_t bytes)
{
    ever_allocated += bytes;
    return (test_device.ops->allocate)(bytes);
}

static void a_sweep_takes_no_more_than_its_largest_run(void **state)
{
    (void)state;
    const FilePath path = file_path("memory_%s.yaml", test_device.kind == GPU ? "gpu" : "cpu");
    if (rank_of(MPI_COMM_WORLD) == 0)
        assert_ok(save_text(path.text, CASE));
    MPI_Barrier(MPI_COMM_WORLD);
    Sweep *sweep = NULL;
    Case settings;
    assert_ok(sweep_read(path.text, NULL, NO_OVERRIDES, &sweep));
    size_t needed = 0;
    for (int run = 0; run < sweep_run_count(sweep); run++) {
        assert_ok(sweep_case(sweep, run, &settings));
        const Bytes bytes = run_bytes(&settings, test_device.kind, rank_count(MPI_COMM_WORLD));
        needed = MAX(needed, bytes.device);
    }

    DeviceOps ops = *test_device.ops;
    ops.allocate = allocate_for_ever;
    Device device = test_device;
    device.ops = &ops;
    AvailableMemory available;
    assert_ok(memory_measure(MPI_COMM_WORLD, &device, &available));
    const Run launch = {.comm = MPI_COMM_WORLD,
                        .device = &device,
                        .available = &available,
                        .settings = &settings,
                        .fresh = true,
                        .quiet = true};
    assert_ok(sweep_launch(&launch, sweep, (SweepOptions){.index = ALL_RUNS}));
    sweep_destroy(sweep);

    /* The arena has half a MiB more, to align its buffers. */
    assert_in_range(ever_allocated, needed, needed + MIB / 2);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sweep_takes_no_more_than_its_largest_run)};
    return RUN_TESTS(argc, argv, tests);
}
