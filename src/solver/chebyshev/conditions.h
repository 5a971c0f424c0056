/* The walls' conditions in a running flow: the case's numbers and formulas, or a caller's arrays.
 * They reach the solves as traces (see condition_kernels.h). Every rank makes the same calls. */
#pragma once

#include "solver/chebyshev/memory.h"

/* These are a Basis's. The first takes the conditions from the flow's settings. */
Status conditions_renew(Flow *flow);
void conditions_close(Flow *flow);
void conditions_add_drivers(const Flow *flow, Drivers *drivers);

/* Makes the wanted traces the conditions of this instant. */
Status conditions_now(Flow *flow);
/* Makes them those of a stage's y, so that the state meets the conditions at its end. The first
 * stage also tells the step's control how far they jump, and how far they have swung. */
Status conditions_for_stage(Flow *flow, int stage, double overshoot);

/* Arrays [ny][nz] on the host, by component and wall, or NULL for the case's own condition. The
 * state meets them from the next stage on. If they are BAD_INPUT, nothing changes. A new jump
 * shortens the next step. It is collective. */
typedef double *HeldWalls[MAX_FIELDS][WALL_COUNT];
Status conditions_hold(Flow *flow, HeldWalls arrays);

/* The memory's `sealed`, if the flow had these equations. */
unsigned sealed_components(const Flow *flow, const System *system);
/* Whether fluid may pass through a wall. */
bool walls_blow(const Flow *flow);
/* Whether a component is, or may become, other than zero on a wall; or its gradient, if it has
 * that condition there. */
bool is_driven_on(const Flow *flow, int component, int wall);
/* Whether its condition is the same all along each wall. */
bool is_uniform_on_walls(const Flow *flow, int component);
/* Between steps. du/dt on the walls, as a trace in the memory's `blowing_rate`. Of the
 * wall_scratch it uses only the last. */
Status find_blowing_rate(Flow *flow);
