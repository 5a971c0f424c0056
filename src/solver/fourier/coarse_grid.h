/* A flow's fields on a coarser grid. */
#pragma once

#include "solver/flow/field_groups.h"

typedef struct CoarseGrid CoarseGrid;

/* The smallest fast grid that holds every mode that a flow on this one retains; at most the same.
 */
Grid compact_grid(const Grid *grid);

/* These two cut the fields to the modes that a flow on `grid` retains. With NULL they keep them
 * whole, on the compact grid. The first gives what the fullest rank takes. */
Bytes coarse_grid_bytes(const FlowSettings *flow, const Grid *grid, DeviceKind device, int ranks);
/* Collective. Whatever this returns, end with coarse_grid_destroy. */
Status coarse_grid_create(const Flow *flow, const Grid *grid, CoarseGrid **created);
void coarse_grid_destroy(CoarseGrid *coarse); /* takes NULL */

/* Collective. Like the flow's visit_fields, with the coarse grid's planes. */
Status coarse_grid_visit(CoarseGrid *coarse, const FieldGroup *group, PlaneCallback callback,
                         void *context);
/* Collective. The way back from the compact grid: the callback fills in one field's planes, and
 * one field of the flow's modes gets them. */
Status coarse_grid_read(CoarseGrid *coarse, PlaneCallback callback, void *context, void *modes);
