/* A snapshot as an entry of fields.xdmf. */
#pragma once

#include "hdf/input.h"

#include <stdio.h>

/* Describes all the fields that a snapshot of a flow on this grid holds. */
void xdmf_print_fields(FILE *entries, const Input *snapshot, const char *source, const Grid *grid);
