/* A flow's fields on a coarser grid, cut to the modes that a flow on that grid retains. */
#pragma once

#include "solver/flow/field_groups.h"

typedef struct CoarseGrid CoarseGrid;

/* What the fullest rank takes. */
Bytes coarse_grid_bytes(const FlowSettings *flow, const Grid *grid, DeviceKind device, int ranks);

/* Collective. Whatever this returns, end with coarse_grid_destroy. */
Status coarse_grid_create(const Flow *flow, const Grid *grid, CoarseGrid **created);
void coarse_grid_destroy(CoarseGrid *coarse); /* takes NULL */

/* Collective. Like the flow's visit_fields, with the coarse grid's planes. */
Status coarse_grid_visit(CoarseGrid *coarse, const FieldGroup *group, PlaneCallback callback,
                         void *context);
