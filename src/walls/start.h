/* What a flow between walls starts from, and what forces it. Every call is collective. */
#pragma once

#include "flow/start.h"
#include "walls/wall_flow.h"

/* The steady profiles: Poiseuille's and Couette's, or with rotation Ekman's, and conduction. */
Status walls_start_laminar(WallFlow *walls);
/* That last one, for those of `fields` that are the buoyancy or a scalar. They must be zero. */
Status walls_start_conduction(WallFlow *walls, unsigned fields);

/* Fills the state from fields in physical space. `removed` is as flow_start_from's. */
Status walls_start_from(WallFlow *walls, FieldSource source, Removed *removed);
/* Makes the state divergence-free and meet the wall conditions, and adds that change to `removed`.
 * `missed` gets how far each scalar was from its wall values, over its root mean square. */
Status walls_project(WallFlow *walls, Removed *removed, double missed[MAX_FIELDS]);

/* Between steps: replaces some fields, keeps the others, and projects. Values that are not finite
 * are BAD_INPUT, and change nothing. */
Status walls_set_fields(WallFlow *walls, FieldSource source);

/* Adds smooth random eddies that meet the wall conditions, with this root mean square. */
Status walls_add_noise(WallFlow *walls, double size, int64_t seed);

/* A force is cut to the retained modes, but not projected. The flow owns the modulation from here
 * on, even after a failure. */
Status walls_set_force(WallFlow *walls, FieldSource source, Modulation modulation,
                       Removed *removed);
/* Replaces the force that a caller of the library adds to that one. */
Status walls_set_added_force(WallFlow *walls, FieldSource source);
