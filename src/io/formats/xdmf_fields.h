/* A snapshot as an entry of fields.xdmf. */
#pragma once

#include "io/formats/lattice.h"
#include "spectral/equations/physics.h"

#include <stdio.h>

/* Describes all the fields that a snapshot holds. A viewer takes the first entry's mesh for all, so
 * where the lattices differ, each entry must be a collection that has its mesh `as_block`. */
void xdmf_print_fields(FILE *entries, const Input *snapshot, const char *source,
                       const Lattice *lattice, const Physics *physics, bool as_block);
