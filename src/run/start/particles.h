/* A case's particles. */
#pragma once

#include "run/case/case.h"
#include "solver/particles/particles.h"

/* What the fullest rank takes. It needs no device. */
Bytes particles_bytes(const Case *settings, DeviceKind device, int ranks);

/* What a family adds to one file, and what all add to a checkpoint. */
double particle_file_bytes(const Case *settings, const ParticleFamily *family);
double particle_checkpoint_bytes(const Case *settings);

/* Every launch counts the rows of a family's file, and a first one reads them. These refuse a file
 * that will not serve, and take little memory. */
Status particles_check_inputs(MPI_Comm comm, const Case *settings);
Status particles_check_start(MPI_Comm comm, const Case *settings);

/* As particles_open. */
Status particles_create(const Case *settings, Flow *flow, Particles **particles);
/* Places every family, once the flow has started, and releases those that are due. In a branch, a
 * family that the checkpoint holds goes on from there. It takes NULL for none. */
Status particles_start(const Case *settings, Particles *particles);
