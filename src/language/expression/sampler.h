/* A formula's values at the points of a grid, found on several threads. A value depends on its
 * point alone, so not on the threads or the ranks. */
#pragma once

#include "language/expression/expression.h"
#include "platform/base/grid.h"

#include <mpi.h>

/* Collective. This rank's share of the cores that it may run on, and at least 1. */
int share_of_cores(MPI_Comm comm);

typedef struct {
    const char *text;
    const Parameter *parameters;
    Grid grid;
    Precision precision;
    int threads;
} Sampling;

/* x, y and, unless the grid has two dimensions, z. */
Scope scope_on_grid(const Grid *grid, const Parameter *parameters);

typedef struct Sampler Sampler;

Status sampler_create(const Sampling *sampling, Sampler **created);
void sampler_destroy(Sampler *sampler); /* takes NULL */

/* Fills real [count][ny][nz], on the host, from the plane `first` on. A value that is not finite in
 * the precision is BAD_INPUT, and the message has the first such point. */
Status sampler_fill(Sampler *sampler, int first, int count, void *values);
