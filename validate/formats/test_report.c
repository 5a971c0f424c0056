/* What the report says of hosts and GPUs. The linker routes its two questions about the machine to
 * this file, so four ranks can stand for any cluster. */
#include "io/formats/report.h"
#include "support/harness.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { RANKS = 4 };

typedef struct {
    int host, gpu, visible;
} Seat;

static Seat seat;
static char saved[4096];

int made_up_hostname(char *name, size_t size) __asm__("__wrap_gethostname");
int made_up_hostname(char *name, size_t size)
{
    snprintf(name, size, "node%d", seat.host);
    return 0;
}

Status made_up_gpu_count(int *count) __asm__("__wrap_gpu_count");
Status made_up_gpu_count(int *count)
{
    *count = seat.visible;
    return OK;
}

static void read_back(const char *path)
{
    FILE *file = fopen(path, "r");
    assert_non_null(file);
    saved[fread(saved, 1, sizeof saved - 1, file)] = '\0';
    fclose(file);
    unlink(path);
}

/* Saves the report of ranks in these seats, and checks its warning. NULL stands for none. */
static void assert_warning(MPI_Comm comm, const Seat seats[RANKS], const char *words)
{
    seat = seats[rank_of(MPI_COMM_WORLD)];
    Device device = {.kind = GPU, .name = "H100"};
    snprintf(device.uuid, sizeof device.uuid, "GPU-%d-%d", seat.host, seat.gpu);
    char path[64];
    snprintf(path, sizeof path, "report-%d.yaml", (int)getpid());

    Report *report = NULL;
    assert_ok(report_create(comm, &device, &report));
    assert_ok(report_save(report, OK, path));
    if (rank_of(comm) == 0) {
        read_back(path);
        assert_int_equal(report_warning(report) != NULL, words != NULL);
        assert_int_equal(strstr(saved, "warning:") != NULL, words != NULL);
        assert_true(!words || (strstr(report_warning(report), words) && strstr(saved, words)));
    }
    report_destroy(report);
}

static void each_rank_is_listed_with_its_host_and_gpu(void **state)
{
    (void)state;
    const Seat seats[RANKS] = {{0, 0, 2}, {1, 0, 2}, {0, 1, 2}, {1, 1, 2}};
    assert_warning(MPI_COMM_WORLD, seats, NULL);
    if (rank_of(MPI_COMM_WORLD) == 0)
        assert_non_null(strstr(saved,
                               "placement:\n"
                               "- {rank: 0, host: \"node0\", gpu: \"H100\", uuid: \"GPU-0-0\"}\n"
                               "- {rank: 1, host: \"node1\", gpu: \"H100\", uuid: \"GPU-1-0\"}\n"
                               "- {rank: 2, host: \"node0\", gpu: \"H100\", uuid: \"GPU-0-1\"}\n"
                               "- {rank: 3, host: \"node1\", gpu: \"H100\", uuid: \"GPU-1-1\"}\n"));
}

static void ranks_that_each_see_only_their_own_gpu_waste_none(void **state)
{
    (void)state;
    const Seat seats[RANKS] = {{0, 0, 1}, {0, 1, 1}, {1, 0, 1}, {1, 1, 1}};
    assert_warning(MPI_COMM_WORLD, seats, NULL);
}

static void a_shared_gpu_on_another_host_is_named(void **state)
{
    (void)state;
    const Seat seats[RANKS] = {{0, 0, 2}, {0, 1, 2}, {1, 0, 1}, {1, 0, 1}};
    assert_warning(MPI_COMM_WORLD, seats, "2 ranks share one GPU on node1");
}

static void idle_gpus_on_another_host_are_named(void **state)
{
    (void)state;
    const Seat seats[RANKS] = {{0, 0, 3}, {0, 1, 3}, {0, 2, 3}, {1, 0, 3}};
    assert_warning(MPI_COMM_WORLD, seats, "2 of the 3 GPUs on node1 sit idle");
}

static void gpus_of_a_sweeps_other_groups_are_not_idle(void **state)
{
    (void)state;
    const Seat seats[RANKS] = {{0, 0, 4}, {0, 1, 4}, {0, 2, 4}, {0, 3, 4}};
    MPI_Comm group = MPI_COMM_NULL;
    MPI_Comm_split(MPI_COMM_WORLD, rank_of(MPI_COMM_WORLD) / 2, 0, &group);
    assert_warning(group, seats, NULL);
    MPI_Comm_free(&group);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_rank_is_listed_with_its_host_and_gpu),
        cmocka_unit_test(ranks_that_each_see_only_their_own_gpu_waste_none),
        cmocka_unit_test(a_shared_gpu_on_another_host_is_named),
        cmocka_unit_test(idle_gpus_on_another_host_are_named),
        cmocka_unit_test(gpus_of_a_sweeps_other_groups_are_not_idle),
    };
    return RUN_TESTS(argc, argv, tests);
}
