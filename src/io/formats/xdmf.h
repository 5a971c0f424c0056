/* An XDMF file that shows HDF5 files as one time series. One rank keeps it.
 *
 * XDMF takes an array's last index for X. So a viewer's (X, Y, Z) is our (z, y, x), and positions,
 * spacings and the vectors' components are given in that order too. */
#pragma once

#include "platform/base/array.h"
#include "platform/base/log.h"

#include <stdio.h>

/* It is a view (see view.h). `hash` carries that of all but its foot from each call to the next. */
Status xdmf_create(const char *path, const char *entries, Log log, uint64_t *hash);
/* False if the file is gone, does not end as Whorl ends it, or cannot be written. */
bool xdmf_append(const char *path, const char *entries, uint64_t *hash);

/* The parts of an entry. A user's dataset may have a name that XDMF cannot take. */
bool xdmf_takes_name(const char *name);
void xdmf_print_name(FILE *file, const char *text);
/* `source` leads to the HDF5 file from the XDMF file's folder. */
void xdmf_print_data(FILE *file, const char *source, const char *dataset, const Array *array);
void xdmf_begin_attribute(FILE *file, const char *name, const char *type);
