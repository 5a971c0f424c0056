/* What the commands share. A command is one file here and one row of the table in main.c. It
 * returns its failure, which main prints once for all ranks. */
#pragma once

#include "run/case/case.h"

/* The words after a command's name. */
typedef struct {
    char **words;
    int count;
} Arguments;

Status command_run(Arguments arguments);
Status command_plan(Arguments arguments);
Status command_compile(Arguments arguments);
Status command_check(Arguments arguments);
Status command_bench(Arguments arguments);
Status command_devices(Arguments arguments);
Status command_keys(Arguments arguments);

/* An option, such as --ranks 4 or --ranks=4. Set just one of the pointers. */
typedef struct {
    const char *name;
    bool *flag;
    const char **text;
    int *whole;
    double *number;
    int least; /* of a whole number or a number */
} Option;

/* Reads the options, wherever they stand, and leaves the other words in order. */
Status take_options(Arguments *arguments, const Option *options, int count);
/* Splits CASE.yaml [KEY=VALUE...]. */
Status take_case(Arguments arguments, const char **path, Overrides *overrides);

/* Starts MPI. A command that needs it calls this or launch_on_device, even if its arguments are
 * wrong. One that calls neither runs with no MPI at all. */
void launch_begin(void);

/* Takes this rank's GPU if the choice allows one, starts MPI, and opens the same kind of device on
 * all ranks. `so_far` is how reading the input went; all ranks return the same status. Close the
 * device even if this fails. */
Status launch_on_device(Status so_far, DeviceChoice choice, Device *device);
/* The same without a line on what auto took, for a command whose output is data. */
Status launch_silently_on_device(Status so_far, DeviceChoice choice, Device *device);

/* Ends the launch with one message for a failure, and returns the exit status. */
int launch_end(Status status);

/* Whether this is a launcher's rank other than the first. It needs no MPI. */
bool is_later_rank(void);
