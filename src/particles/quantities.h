/* What a file of particles holds for a family. */
#pragma once

#include "case/case.h"
#include "hdf/array.h"

enum { MAX_QUANTITIES = 3 + 3 * MAX_RECORDED };

/* The dataset /FAMILY/NAME: doubles, [count], [count][d] or [count][d][d]. */
typedef struct {
    char name[SCALAR_NAME_SIZE];
    Array array;
} Quantity;

/* Position, velocity, fluid_velocity, and what `record` names. Returns their number. */
int list_quantities(const Case *settings, const ParticleFamily *family, int64_t count,
                    Quantity *quantities);

/* The size of one file with every family, and what they add to a checkpoint. */
double particle_file_bytes(const Case *settings);
double particle_checkpoint_bytes(const Case *settings);
