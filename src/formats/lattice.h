/* The evenly spaced points that a snapshot's arrays lie on. The file names them in attributes. */
#pragma once

#include "hdf/input.h"
#include "hdf/output.h"

typedef struct {
    int axes; /* 2 or 3; with 2 there is one point along z */
    int first[3], count[3];
    double spacing[3];
} Lattice;

/* All of a grid's points. */
Lattice lattice_of(const Grid *grid);
Array lattice_array(const Lattice *lattice, Precision precision);

/* Collective. */
Status lattice_write(Output *output, const Lattice *lattice);
/* A snapshot of Whorl 0.1 names none, and leaves the lattice as it is. */
void lattice_read(const Input *input, Lattice *lattice);
