/* The unfused y and z passes, a batch of planes at a time.
 *
 * A GPU takes a batch through one plan for whole planes; the batch only has to fill it. A CPU takes
 * one plane along y, leaving out the columns that dealiasing zeroes, and then a few lines at a time
 * to physical space and back while they are in its cache. */
#pragma once

#include "spectral/pipeline/unfused/line_pairs.h"
#include "spectral/pipeline/unfused/plans.h"
#include "spectral/pipeline/unfused/unfused_kernels.h"

typedef struct {
    const Setup *setup;
    int batch_planes;
    int block_lines;       /* the z lines that one call transforms */
    char *spectra, *reals; /* [field][plane][y][z] */
    int spectrum_pitch;
    int64_t spectrum_stride; /* from one field to the next, in elements */
    int64_t real_stride;
    bool pairs_lines;          /* as a CPU does, where a plane has more than one */
    LocalPlan *plane_plans[2]; /* if not */
    LocalPlan *y_plans[2];     /* if so */
    LinePairs pairs;
    size_t work_bytes; /* that it needs at the setup's plan_work */
} UnfusedPlanes;

extern const PlanePasses unfused_plane_passes;

/* One that serves plane loops alone takes less memory. It is to be closed whatever the status. */
Status unfused_planes_open(UnfusedPlanes *unfused, const Setup *setup, bool visits_alone,
                           Pool *pool);
void unfused_planes_close(UnfusedPlanes *unfused);

/* Brings a trip's inputs on a batch's planes to physical space, and sets the batch to its products
 * there, or to those inputs if it has none. The second takes the batch's first fields back. */
Status unfused_to_physical(UnfusedPlanes *unfused, const Rows *rows, const Trip *trip,
                           Batch *batch);
Status unfused_from_physical(UnfusedPlanes *unfused, const Rows *rows, const Batch *batch,
                             int count);
