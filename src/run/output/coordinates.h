/* The coordinates x, y and z in a flow's files. */
#pragma once

#include "io/formats/lattice.h"
#include "spectral/equations/physics.h"

typedef struct {
    char paths[3][SCALAR_NAME_SIZE + 8];
    const char *axes[3]; /* the same, as output_label takes them */
} Coordinates;

/* Collective. Writes a lattice's coordinates, but for that along `left_out`, which may be -1.
 * `group` is "" or ends in a slash. One that has a scalar's name takes a trailing underscore. */
Status write_coordinates(Output *output, const char *group, const Lattice *lattice, int left_out,
                         const Physics *physics, Coordinates *coordinates);
