/* The points that a snapshot's arrays lie on: a block of a grid's. The file names them. */
#pragma once

#include "io/hdf/input.h"
#include "io/hdf/output.h"

typedef struct {
    Grid grid;
    int first[3], count[3];
} Lattice;

/* All of a grid's points. */
Lattice lattice_of(const Grid *grid);
Array lattice_array(const Lattice *lattice, Precision precision);
double lattice_coordinate(const Lattice *lattice, int axis, int point);
/* Between walls, that along x is only a mean. */
double lattice_spacing(const Lattice *lattice, int axis);

/* Collective. */
Status lattice_write(Output *output, const Lattice *lattice);
/* That of a snapshot of a flow on this grid. */
Status lattice_read(const Input *input, const Grid *grid, Lattice *lattice);
