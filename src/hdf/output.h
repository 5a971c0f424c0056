/* An HDF5 file that all ranks write together. It carries a format version, the case that made it
 * and a checksum per dataset, and has its name only once it is whole.
 *
 * Every call is collective, and all ranks return the same status. */
#pragma once

#include "hdf/array.h"

#include <mpi.h>

typedef struct Output Output;

/* `content` says what the file is, such as "snapshot". Whatever this returns, end with
 * output_close. */
Status output_create(MPI_Comm comm, const char *path, const char *content, const char *case_text,
                     Output **created);

/* An attribute of the root. */
Status output_number(Output *output, const char *name, double value);

/* Adds a dataset, and reserves its space on the disk. The name may lead through groups. */
Status output_define(Output *output, const char *name, const Array *array);

/* Writes a part, whose values have the given precision, in pieces. All ranks name the same axis,
 * and each value is written once in all. It waits for the device's queue. */
Status output_write(Output *output, const char *name, Precision precision, const Part *part);

/* Defines a dataset and fills it from rank 0's host memory. */
Status output_whole(Output *output, const char *name, const Array *array, const void *values);

/* FAILED if a value that was written is not finite. */
Status output_require_finite(const Output *output);

/* If `status` is OK, syncs the file and renames it into place, and moves a file that had its name
 * to `previous`, unless that is NULL. Otherwise it removes the file and returns `status`.
 * That may be a failure of this rank's alone; see base/meeting.h. */
Status output_close(Output *output, Status status, const char *previous);
