/* The flow at the particles of several families, from one pass over its planes. Every call here is
 * collective. */
#pragma once

#include "solver/particles/family.h"
#include "solver/particles/quantities.h"

typedef struct {
    Flow *flow;
    int count;
    Family *families[MAX_PARTICLE_FAMILIES];
    int field_count; /* of the pass */
} ParticleSampling;

/* A pass is these three. The second is a PlaneCallback, and the third sets each fluid_velocity. */
Status sampling_locate(const ParticleSampling *sampling, const double shift[3]);
Status sampling_take(void *sampling, const Batch *batch);
Status sampling_finish_velocity(const ParticleSampling *sampling);

/* Between steps: a plane loop that sets each fluid_velocity. */
Status sample_velocity(ParticleSampling *sampling);
/* Between steps: all of list_quantities. It uses the flow's rate. */
Status sample_quantities(ParticleSampling *sampling, QuantityAction act, void *context);
