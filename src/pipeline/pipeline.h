/* The way from retained modes to physical space and back, a batch of x-planes at a time.
 * No whole physical field ever exists. Every call here is collective. */
#pragma once

#include "equations/stage.h"
#include "exchange/exchange.h"

typedef enum {
    PATH_AUTO,    /* fused where it serves the device and the grid, or else library */
    PATH_FUSED,   /* Whorl's own GPU kernels */
    PATH_LIBRARY, /* cuFFT's or FFTW's plans */
} Path;

typedef struct {
    Grid grid;
    Precision precision;
    ExchangeKind exchange;
    Path path;
    const Physics *physics;
} PipelineSettings;

typedef struct Pipeline Pipeline;

/* What the fullest rank takes. It needs neither the device nor MPI. */
Bytes pipeline_bytes(const PipelineSettings *settings, DeviceKind device, int ranks);

/* Refuses a path that does not serve this device or grid. It is not collective. */
Status pipeline_check(const PipelineSettings *settings, Device *device);

/* All ranks return the same status. */
Status pipeline_create(MPI_Comm comm, Device *device, const PipelineSettings *settings,
                       Pipeline **pipeline);
void pipeline_destroy(Pipeline *pipeline); /* takes NULL */

/* A stage, in two halves. The first takes the state to physical space, and its products most of the
 * way back. If `fastest` is not NULL, it receives the largest local_cfl_rate in the box. */
Status pipeline_products(Pipeline *pipeline, const void *state, double *cfl_rate);
/* The second finishes their transform and updates the modes. No visit may come between the two. */
Status pipeline_update(Pipeline *pipeline, const Stage *stage, void *state, void *rate);

/* Some fields on some of this rank's x-planes. */
typedef struct {
    void *values;         /* on the device: real [field][plane][ny][nz] */
    int64_t field_stride; /* in reals */
    Slab planes;          /* global x; may be empty */
} Batch;

/* Every rank calls its visitor equally often, so a visitor may be collective. */
typedef Status (*Visitor)(void *context, const Batch *batch);

enum { MAX_VISITED = 3 };

typedef struct {
    const void *from; /* fields of modes, one after another, that the batches hold on arrival */
    int from_count;   /* 0 to MAX_VISITED */
    void *to;     /* receives the retained modes of what the visitor leaves in the first fields */
    int to_count; /* 0 to MAX_VISITED; `to` may be `from` */
    Visitor visitor;
    void *context;
} Visit;

/* Shows a visitor all of this rank's planes, slab_of(nx, ranks, rank), in order. If a visitor
 * fails on one rank, all return its status. */
Status pipeline_visit(Pipeline *pipeline, const Visit *visit);

/* The choices that were made: never auto. */
Path pipeline_path(const Pipeline *pipeline);
ExchangeKind pipeline_exchange(const Pipeline *pipeline);
