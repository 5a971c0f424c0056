/* The middle of a stage: the exchange, and the y and z passes. It takes inputs in the columns and
 * leaves terms there, and knows nothing of how a field is expanded along x. */
#pragma once

#include "spectral/pipeline/fused/planes.h"
#include "spectral/pipeline/plane_loop.h"
#include "spectral/pipeline/transpose.h"
#include "spectral/pipeline/unfused/planes.h"

typedef struct {
    PlaneCallback callback;
    void *context;
} Viewer;

typedef struct {
    const Setup *setup;
    MPI_Comm comm;
    Transpose transpose;
    UnfusedPlanes unfused; /* it serves plane loops on either path */
    FusedPlanes fused;

    const PlanePasses *passes; /* the path's, with its state and its batch */
    void *self;
    int batch_planes;

    double *cfl_rate;      /* on the device */
    double *cfl_rate_here; /* its copy on the host */

    Batch velocity; /* if the setup shows it */
    Viewer viewer;  /* of that, in the next multiplication alone */
} PlaneEngine;

/* Takes the memory, the setup's columns included. `kernels` is NULL for the unfused path. It is to
 * be closed whatever the status. */
Status plane_engine_open(PlaneEngine *engine, Setup *setup, const FusedKernels *kernels, int ranks,
                         int rank, Pool *pool);
void plane_engine_close(PlaneEngine *engine);

/* The rest are collective. */
Status plane_engine_connect(PlaneEngine *engine, MPI_Comm comm, ExchangeKind exchange);

/* `system` has the setup's shape. If `cfl_rate` is not NULL, it receives the largest local one. */
Status plane_engine_multiply(PlaneEngine *engine, const System *system, double *cfl_rate);
/* The part of a plane loop between its x transforms. */
Status plane_engine_each_plane(PlaneEngine *engine, const PlaneLoop *loop);
/* A stage's messages, without its work. */
Status plane_engine_exchange(PlaneEngine *engine);
