/* Families of tracers, heavy particles and probes in a periodic flow. They ride in its stages.
 * Every call with Particles is collective unless it says otherwise, and takes NULL for none. */
#pragma once

#include "base/log.h"
#include "formats/checkpoint.h"
#include "particles/quantities.h"

typedef struct Particles Particles;

/* What the fullest rank takes, if the particles are spread evenly. It needs no device. */
Bytes particles_bytes(const Case *settings, DeviceKind device, int ranks);

/* Refuses a file of positions that a family cannot start from. It takes little memory. */
Status particles_check_start(MPI_Comm comm, const Case *settings);

/* From here on, every step of the flow moves the families that have been released. `settings` must
 * outlive them. A case without particles gives NULL. */
Status particles_create(const Case *settings, Flow *flow, Log log, Particles **particles);
void particles_destroy(Particles *particles); /* before the flow */

/* Places every family, once the flow has started, and releases those that are due. In a branch, a
 * family that the checkpoint holds goes on from there. */
Status particles_start(Particles *particles);
/* The next `from`, on which a step must land, or infinity. It is not collective. */
double particles_landing(const Particles *particles);
/* After each step: releases the families whose `from` has come. */
Status particles_release(Particles *particles);

/* It is not collective. */
void particles_list_contents(Particles *particles, CheckpointContents *contents);

/* This rank's rows of a dataset, which are there until the action returns. */
typedef Status (*QuantityAction)(void *context, const ParticleFamily *family,
                                 const Quantity *quantity, Part rows);
/* Measures each quantity of each released family, in no promised order. It uses the flow's rate. */
Status particles_each_quantity(Particles *particles, QuantityAction act, void *context);
