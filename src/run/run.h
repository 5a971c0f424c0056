/* One run, from its case to its output directory. */
#pragma once

#include "io/directory.h"
#include "io/gpu_log.h"
#include "run/room.h"

/* The runs of a sweep go on side by side, each with a communicator of its own, and one after
 * another in one process. So a run never uses MPI_COMM_WORLD, and frees all that it takes. */
typedef struct {
    MPI_Comm comm;
    Device *device;
    const Room *room;
    const Case *settings;
    bool fresh;        /* first remove Whorl's own files from the directory */
    const char *label; /* what starts each printed line: NULL, or a sweep's name for the run */
    bool quiet;        /* print nothing */
    GpuLog *gpu_log;   /* run_case sets it */
} Run;

/* Prints to standard output from the run's rank 0, and ends the line. Failures are not printed,
 * but returned. */
void run_say(const Run *run, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Collective. What every run leaves in the directory that it has claimed: first case.yaml, from
 * then on gpu.csv if that is wanted, and last report.yaml. */
Status run_begin_record(const Run *run, const Directory *directory, const char *case_text);
Status run_end_record(const Run *run, const Directory *directory, Report *report, Status outcome);

/* What each problem provides, as a row of the table in run.c. */
typedef struct {
    /* The most that the fullest rank takes, output buffers included. It needs no device or MPI. */
    Bytes (*bytes)(const Case *settings, DeviceKind device, int ranks);
    /* Collective. Finds the bad input that `run` would, such as a wrong input file or another
     * case's results in the directory, but changes nothing on disk and takes little memory. A
     * sweep calls it for all its runs before the first starts. All ranks return the same status. */
    Status (*check)(const Run *run);
    /* Collective. Does the work, once `check` has passed and the memory is known to suffice. A
     * failure that only some ranks return ends the whole launch. */
    Status (*run)(const Run *run);
} Runner;

/* The `bytes` of the case's problem. */
Bytes run_bytes(const Case *settings, DeviceKind device, int ranks);
/* Collective. The `check` of the case's problem. */
Status run_check_input(const Run *run);
/* Collective. Checks the memory and the input. */
Status run_check(const Run *run);
/* Collective. Checks, and then runs. */
Status run_case(const Run *run);
