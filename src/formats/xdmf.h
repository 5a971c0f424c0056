/* The XDMF file that shows snapshots as one time series. One rank keeps it.
 *
 * XDMF takes an array's last index for X. So a viewer's (X, Y, Z) is our (z, y, x), and the
 * spacings and the vectors' components are given in that order too. */
#pragma once

#include "formats/lattice.h"

#include <stdio.h>

/* Describes all the fields that a snapshot holds, or prints nothing if it cannot be read. `name`
 * leads to it from the XDMF file's folder. `whole` is the lattice of one that names none. */
void xdmf_print_entry(FILE *entries, const char *snapshot, const char *name, const Lattice *whole);

Status xdmf_create(const char *path, const char *entries);
/* Whether the file is there, and ends as Whorl ends it. */
bool xdmf_can_grow(const char *path);
Status xdmf_append(const char *path, const char *entries);
