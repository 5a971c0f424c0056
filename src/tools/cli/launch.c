/* The start and the end of a launch. */
#include "io/hdf/hdf.h"
#include "platform/base/gpu_choice.h"
#include "platform/base/ranks.h"
#include "platform/base/timed_barrier.h"
#include "run/launch/stop.h"
#include "tools/cli/cli.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* For the last meeting only; null until MPI has started. */
static MPI_Comm spare = MPI_COMM_NULL;

bool is_later_rank(void)
{
    static const char *const names[] = {"OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK"};
    for (int i = 0; i < COUNT_OF(names); i++) {
        const char *rank = getenv(names[i]);
        if (rank && *rank)
            return strcmp(rank, "0") != 0;
    }
    return false;
}

void launch_begin(void)
{
    hdf_silence();
    int level = 0; /* gpu.csv has a thread of its own */
    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &level);
    MPI_Comm_dup(MPI_COMM_WORLD, &spare);
}

static Status open_device(Status so_far, DeviceChoice choice, Device *device)
{
    *device = (Device){0};
    const Status taken = so_far == OK && choice != DEVICE_CPU ? gpu_take() : OK;
    const bool is_broken = taken != OK && blames_driver(failure_message());
    launch_begin();
    TRY(agree(MPI_COMM_WORLD, so_far));

    /* A GPU that is there but does not work is no reason to spend hours on the CPU. */
    TRY(agree(MPI_COMM_WORLD, taken == FAILED ? FAILED : OK));
    const bool any_broken = agree(MPI_COMM_WORLD, is_broken ? taken : OK) != OK;
    const bool all_have_one = !any_broken && agree(MPI_COMM_WORLD, taken) == OK;
    if (choice == DEVICE_GPU && !all_have_one)
        return FAIL(BAD_INPUT, "device is gpu, but there is %s", failure_message());
    const DeviceKind kind = choice != DEVICE_CPU && all_have_one ? GPU : CPU;
    TRY(agree(MPI_COMM_WORLD, device_open(kind, device)));
    if (any_broken)
        snprintf(device->warning, sizeof device->warning, "this runs on the CPU, as there is %s",
                 failure_message());
    return OK;
}

Status launch_silently_on_device(Status so_far, DeviceChoice choice, Device *device)
{
    TRY(open_device(so_far, choice, device));
    if (*device->warning && rank_of(MPI_COMM_WORLD) == 0)
        fprintf(stderr, "warning: %s\n", device->warning);
    return OK;
}

/* A run prints the device's warning, with its report's. */
Status launch_on_device(Status so_far, DeviceChoice choice, Device *device)
{
    TRY(open_device(so_far, choice, device));
    const DeviceKind kind = device->kind;
    if (choice == DEVICE_AUTO && rank_of(MPI_COMM_WORLD) == 0)
        printf("device: auto took the %s (%s)\n", kind == GPU ? "gpu" : "cpu",
               kind == GPU ? device->name : failure_message());
    return OK;
}

static void print_failure(void)
{
    fflush(stdout);
    fprintf(stderr, "whorl: %s\n", failure_message());
}

/* Each rank that has failed tells those after it, and leaves the word to any before it. */
static void end_all_ranks(Status status)
{
    for (int later = rank_of(spare) + 1; later < rank_count(spare); later++) {
        MPI_Request request;
        MPI_Isend(NULL, 0, MPI_BYTE, later, 0, spare, &request);
        MPI_Request_free(&request);
    }
    int told = 0;
    for (int poll = 0; poll < 100; poll++) {
        MPI_Iprobe(MPI_ANY_SOURCE, 0, spare, &told, MPI_STATUS_IGNORE);
        sleep_seconds(0.01);
    }
    if (told)
        sleep_seconds(5);
    set_failure_message("rank %d: %s", rank_of(spare), failure_message());
    print_failure();
    MPI_Abort(MPI_COMM_WORLD, (int)status);
}

int launch_end(Status status)
{
    const bool has_mpi = spare != MPI_COMM_NULL;
    /* A launcher ends all ranks when one fails, perhaps before the first has printed. */
    if (!has_mpi && is_later_rank())
        return OK;
    if (has_mpi) {
        if (!timed_barrier(spare, status))
            end_all_ranks(status);
        stop_guard_exit();
        status = agree(spare, status);
    }
    if (status != OK && (!has_mpi || rank_of(spare) == 0))
        print_failure();
    if (has_mpi) {
        MPI_Comm_free(&spare);
        MPI_Finalize();
    }
    return (int)status;
}
