/* An HDF5 file that all ranks write together. It carries a format version, the case that made it
 * and a checksum per dataset, and has its name only once it is whole.
 *
 * Every call is collective, and all ranks return the same status. */
#pragma once

#include "io/hdf/spool.h"
#include "platform/base/log.h"

#include <mpi.h>

typedef struct Output Output;

/* `content` says what the file is, such as "snapshot". Whatever this returns, end with
 * output_close. */
Status output_create(MPI_Comm comm, const char *path, const char *content, const char *case_text,
                     Output **created);

/* From now on, planes along the first axis go to the spool, and a write returns once they are
 * copied. After the last, call output_flush, and output_close at any later time: it waits for the
 * spool, and returns that one's failure too. */
Status output_use_spool(Output *output, Spool *spool);
Status output_flush(Output *output);

/* An attribute of the root. */
Status output_number(Output *output, const char *name, double value);
/* The same of a dataset that is defined, or of a group that has one. */
Status output_number_of(Output *output, const char *path, const char *name, double value);

/* Adds a dataset, and reserves its space on the disk. The name may lead through groups. */
Status output_define(Output *output, const char *name, const Array *array);

/* Writes a part, whose values have the given precision, in pieces. All ranks name the same axis,
 * and each value is written once in all. It waits for the device's queue. */
Status output_write(Output *output, const char *name, Precision precision, const Part *part);

/* The same for planes along the first axis, but not collective: agree on its status. */
Status output_write_alone(Output *output, const char *name, Precision precision, const Part *part);

/* Defines a dataset and fills it from rank 0's host memory. */
Status output_whole(Output *output, const char *name, const Array *array, const void *values);

/* A coordinate, as an HDF5 dimension scale: from rank 0's values, or first, first + step and so on.
 * For netCDF's readers it must lie in the group of the datasets that it labels, or above. */
Status output_axis(Output *output, const char *name, int64_t count, const double *values);
Status output_even_axis(Output *output, const char *name, int64_t count, double first, double step);
/* Names, for each axis of a dataset that is defined, the coordinate along it, or NULL for none. */
Status output_label(Output *output, const char *dataset, const char *const *axes);

/* This file supersedes the one at `old`. If that has anything which this one lacks, it is kept as
 * `kept` (see keep_file), with a warning. */
void output_keep_additions(Output *output, const char *old, const char *kept, Log log);

/* Makes output_close fail if a value is not finite, but for the datasets that the first excuses. */
Status output_excuse(Output *output, const char *dataset);
void output_require_finite(Output *output);

/* If `status` is OK, syncs the file and renames it into place, and moves a file that had its name
 * to `previous`, unless that is NULL. Otherwise it removes the file and returns `status`.
 * That may be a failure of this rank's alone; see base/timed_barrier.h. */
Status output_close(Output *output, Status status, const char *previous);
