/* A file of particles as an entry of particles.xdmf. */
#pragma once

#include "io/hdf/input.h"

#include <stdio.h>

/* Describes each family as points in the box of this grid, with its scalars and vectors. */
void xdmf_print_particles(FILE *entries, const Input *particles, const char *source,
                          const Grid *grid);
