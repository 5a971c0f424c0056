/* What a file of particles holds for a family. */
#pragma once

#include "platform/base/array.h"
#include "solver/flow/flow.h"
#include "solver/particles/settings.h"

enum { MAX_PARTICLE_QUANTITIES = 3 + MAX_NAMES };

/* The dataset /FAMILY/NAME: doubles, [count], [count][d] or [count][d][d]. */
typedef struct {
    char name[SCALAR_NAME_SIZE];
    Array array;
} ParticleQuantity;

/* This rank's rows of a dataset, which are there until the action returns. */
typedef Status (*QuantityAction)(void *context, const ParticleFamily *family,
                                 const ParticleQuantity *quantity, Part rows);

/* `order` is 0 for a number, 1 for a vector and 2 for a matrix. */
ParticleQuantity particle_quantity(const Grid *grid, const char *name, int64_t count, int order);

/* These two words of `record` are taken, whatever a case's own names. */
static inline bool is_motion(const char *name)
{
    return strcmp(name, "acceleration") == 0 || strcmp(name, "gradient") == 0;
}

/* The datasets of the rest of it, each with a number for a particle. */
Names recorded_numbers(const Physics *physics, const ParticleFamily *family);

/* Position, velocity, fluid_velocity, and what `record` names. Returns their number. */
int list_quantities(const FlowSettings *settings, const ParticleFamily *family, int64_t count,
                    ParticleQuantity *quantities);
