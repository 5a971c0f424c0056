/* A flow's particles, for a caller. */
#pragma once

#include "solver/particles/particles.h"

/* BAD_INPUT if there is none of that name. `particles` may be NULL. */
Status find_family(Particles *particles, const char *name, Family **family);

/* One of those that a file of particles holds. False past the last. */
bool family_quantity(const Flow *flow, const Family *family, int index, ParticleQuantity *quantity);

/* Collective. Copies this rank's rows of a quantity. */
Status particles_get(Flow *flow, Particles *particles, const char *family, const char *name,
                     double *values);
