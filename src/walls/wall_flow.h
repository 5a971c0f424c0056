/* An incompressible flow between two walls: Fourier series along them, and Chebyshev series across.
 * Every call that takes a WallFlow is collective. */
#pragma once

#include "flow/flow.h"
#include "walls/chebyshev.h"

typedef struct {
    /* Its state, pipeline, forces and clock. Its own step and its means are for a periodic box. */
    Flow *flow;
    Pool pool;
    Stopwatch *stopwatch;        /* that times each WallPass, or NULL */
    double impulses[MAX_FIELDS]; /* the most that the forces added to each size in the last step */

    /* On the device. */
    Integrals *integrals; /* by degree */
    double *weights;      /* by plane */
    void *terms;          /* a stage's; between stages, at least two fields of scratch */
    void *unknowns;       /* see stage.h */
    double *spectrum;     /* scratch for one along the walls, at every plane */

    /* On the host. */
    double *spectrum_here;
    double *series; /* scratch for twice count[X] values */
} WallFlow;

/* What the fullest rank takes. It needs neither the device nor MPI. */
Bytes walls_bytes(const FlowSettings *settings, DeviceKind device, int ranks);

/* A flow at rest. All ranks return the same status. Close it whatever that is. */
Status walls_open(MPI_Comm comm, Device *device, const FlowSettings *settings, WallFlow *walls);
void walls_close(WallFlow *walls);

/* The buoyancy counts as one. */
int wall_scalar_count(const Physics *physics);
/* Of the buoyancy or a scalar, by its field. */
double wall_diffusivity(const Physics *physics, int field);
const double *wall_values(const Physics *physics, int field);
