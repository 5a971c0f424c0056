/* Fields in physical space, a batch of x-planes at a time. */
#pragma once

#include "language/compiler/system.h"
#include "platform/base/status.h"
#include "platform/exchange/slab.h"

/* Some fields on some of this rank's x-planes. */
typedef struct {
    void *values;         /* on the device: real [field][plane][ny][nz] */
    int64_t field_stride; /* in reals */
    Slab planes;          /* global x; may be empty */
} Batch;

/* Every rank calls its callback equally often, so a callback may be collective. */
typedef Status (*PlaneCallback)(void *context, const Batch *batch);

/* A pipeline always has room for a loop over so many fields, or over all of the state's. */
enum { MAX_LOOP_FIELDS = 3 };

typedef struct {
    const void *from; /* fields of modes, one after another, that the batches hold on arrival */
    int from_count;
    void *to;     /* receives the retained modes of what the callback leaves in the first fields */
    int to_count; /* `to` may be `from` */
    PlaneCallback callback;
    void *context;
    double shift; /* under phase shifts: the cells by which the points are moved along each axis */

    /* Unless NULL, the batches hold these formulas' values instead, and `from` is the state. */
    const System *formulas;
    const void *pressure; /* its modes, if they read it */
    uint64_t noise_key;   /* noise(i) is a hash of this, i and the point */
} PlaneLoop;
