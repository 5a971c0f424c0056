/* Families of tracers, heavy particles and probes in a periodic flow. They ride in its stages.
 * Every call with Particles is collective unless it says otherwise, and takes NULL for none. */
#pragma once

#include "base/log.h"
#include "formats/checkpoint.h"
#include "particles/quantities.h"

typedef struct Particles Particles;

/* What the fullest rank takes, if the particles are spread evenly. It needs no device. */
Bytes particles_bytes(const Case *settings, DeviceKind device, int ranks);

/* Every launch counts the rows of a family's file, and a first one reads them. These refuse a file
 * that will not serve, and take little memory. */
Status particles_check_inputs(MPI_Comm comm, const Case *settings);
Status particles_check_start(MPI_Comm comm, const Case *settings);

/* From here on, every step of the flow moves the families that have been released. `settings` must
 * outlive them. A case without particles gives NULL. */
Status particles_create(const Case *settings, Flow *flow, Log log, Particles **particles);
void particles_destroy(Particles *particles); /* before the flow */

/* Places every family, once the flow has started, and releases those that are due. In a branch, a
 * family that the checkpoint holds goes on from there. */
Status particles_start(Particles *particles);

/* It is not collective. */
void particles_list_contents(Particles *particles, CheckpointContents *contents);

/* Measures each quantity of each released family, in no promised order. It uses the flow's rate. */
Status particles_each_quantity(Particles *particles, QuantityAction act, void *context);
