/* The choice of GPU, on made-up hosts: each launcher's variables, and each way to list the GPUs. */
#include "platform/base/gpu_choice.h"
#include "support/harness.h"

#include <stdio.h>
#include <string.h>

enum { MOST_GPUS = 8 };

typedef struct {
    const char *local_rank; /* the variable that it sets */
    bool in_slurm_job;      /* so that every rank inherits SLURM_LOCALID=0 */
} Launcher;

static const Launcher LAUNCHERS[] = {
    {"OMPI_COMM_WORLD_LOCAL_RANK", false},
    {"OMPI_COMM_WORLD_LOCAL_RANK", true},
    {"MPI_LOCALRANKID", false},
    {"MPI_LOCALRANKID", true},
    {"MV2_COMM_WORLD_LOCAL_RANK", true},
    {"PALS_LOCAL_RANKID", false},
    {"SLURM_LOCALID", false},
};

typedef enum {
    UNSET,
    IN_ORDER,
    REVERSED,
    BY_UUID,
    SUBSET,
    ONE_FOR_EACH_RANK,
    LISTINGS
} DeviceOrder;

static struct {
    Launcher launcher;
    char local_rank[16], visible[256];
} process;

static char *environment(const char *name)
{
    if (strcmp(name, process.launcher.local_rank) == 0)
        return process.local_rank;
    if (strcmp(name, "CUDA_VISIBLE_DEVICES") == 0 && *process.visible)
        return process.visible;
    return strcmp(name, "SLURM_LOCALID") == 0 && process.launcher.in_slurm_job ? "0" : NULL;
}

/* The host's number for the GPU that a rank takes, when the job has `gpus` on that host. */
static int physical_gpu(Launcher launcher, DeviceOrder listing, int gpus, int rank)
{
    const int count = listing == ONE_FOR_EACH_RANK ? 1 : gpus;
    int seen[MOST_GPUS] = {0};
    process.launcher = launcher;
    process.visible[0] = '\0';
    snprintf(process.local_rank, sizeof process.local_rank, "%d", rank);
    for (int i = 0, length = 0; i < count; i++) {
        const int listed[LISTINGS] = {i, i, gpus - 1 - i, i, MOST_GPUS - gpus + i, rank % gpus};
        seen[i] = listed[listing];
        if (listing != UNSET)
            length += snprintf(process.visible + length, sizeof process.visible - length, "%s%s%d",
                               i ? "," : "", listing == BY_UUID ? "GPU-5e1f" : "", seen[i]);
    }
    const int chosen = gpu_for_rank(environment, count);
    assert_true(chosen >= 0 && chosen < count);
    return seen[chosen];
}

/* So with no more ranks than GPUs, no two ranks share one. */
static void assert_even_spread(Launcher launcher, DeviceOrder listing, int gpus, int ranks)
{
    int load[MOST_GPUS] = {0};
    int used = 0;
    for (int rank = 0; rank < ranks; rank++) {
        const int gpu = physical_gpu(launcher, listing, gpus, rank);
        used += load[gpu]++ == 0;
        assert_true(load[gpu] <= divide_up(ranks, gpus));
    }
    assert_int_equal(used, MIN(ranks, gpus));
}

static void ranks_spread_evenly_over_the_gpus(void **state)
{
    (void)state;
    for (int launcher = 0; launcher < COUNT_OF(LAUNCHERS); launcher++)
        for (DeviceOrder listing = UNSET; listing < LISTINGS; listing++)
            for (int gpus = 1; gpus <= MOST_GPUS; gpus++)
                for (int ranks = 1; ranks <= 2 * gpus + 1; ranks++)
                    assert_even_spread(LAUNCHERS[launcher], listing, gpus, ranks);
}

static void the_order_of_the_list_is_kept(void **state)
{
    (void)state;
    assert_int_equal(physical_gpu(LAUNCHERS[0], IN_ORDER, 4, 1), 1);
    assert_int_equal(physical_gpu(LAUNCHERS[0], REVERSED, 4, 1), 2);
    assert_int_equal(physical_gpu(LAUNCHERS[0], SUBSET, 4, 1), 5);
}

static void no_launcher_or_an_odd_value_still_gives_a_gpu(void **state)
{
    (void)state;
    assert_int_equal(physical_gpu((Launcher){"UNKNOWN_LAUNCHER", false}, UNSET, 4, 3), 0);
    const char *const values[] = {"", "-1", "abc", "999999999999999"};
    process.launcher = LAUNCHERS[0];
    for (int i = 0; i < COUNT_OF(values); i++) {
        snprintf(process.local_rank, sizeof process.local_rank, "%s", values[i]);
        const int chosen = gpu_for_rank(environment, 3);
        assert_true(chosen >= 0 && chosen < 3);
    }
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ranks_spread_evenly_over_the_gpus),
        cmocka_unit_test(the_order_of_the_list_is_kept),
        cmocka_unit_test(no_launcher_or_an_odd_value_still_gives_a_gpu),
    };
    return RUN_TESTS(argc, argv, tests);
}
