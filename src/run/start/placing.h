/* Where a family starts: at random, from a list, from a file, or from a branch's checkpoint. */
#pragma once

#include "io/hdf/input.h"
#include "solver/particles/family.h"

/* It may have to look into the family's file. It is not collective. */
Status family_total(const Grid *grid, const ParticleFamily *settings, int64_t *total);
/* The same for a forecast, in which a file that cannot be read counts as empty. */
int64_t family_total_or_zero(const Grid *grid, const ParticleFamily *settings);

/* Collective. Refuses a file whose positions are not all finite and right. */
Status family_check_file(MPI_Comm comm, const Grid *grid, const ParticleFamily *settings);

/* The rest are not collective. */
Status family_place(Family *family, int64_t seed);

/* Whether a checkpoint holds a released family of this name, and the case gives it no new places.
 */
bool family_goes_on(const Input *checkpoint, const ParticleFamily *settings);
/* Refuses one of another size. */
Status family_check_inherited(const Input *checkpoint, const Grid *grid,
                              const ParticleFamily *settings);
/* It counts as released, unless it is heavy and the checkpoint has no velocity for it. */
Status family_inherit(Family *family, const Input *checkpoint);
