/* A flow's fields on the three planes through the origin. */
#pragma once

#include "hdf/output.h"
#include "solver/solver.h"

/* Collective. Writes a group's fields as x/NAME [ny][nz], y/NAME [nx][nz] and z/NAME [nx][ny]. */
Status slices_write(Solver *solver, const FieldGroup *group, Precision precision, Output *output);

/* The points of the three planes together. */
int64_t slice_points(const Grid *grid);
