/* The five passes of a stage. The library path and the fused path each fill in this table. */
#pragma once

#include "base/pool.h"
#include "equations/stage.h"
#include "pipeline/layout.h"

/* What all passes of one pipeline share. */
typedef struct {
    Device *device; /* NULL while only counting memory */
    DeviceKind kind;
    Precision precision;
    Modes modes;
    System system;
    Columns columns;
} Setup;

/* `self` is the path's own state. The three passes in the middle work on one batch of planes. */
typedef struct {
    /* From modes to columns. */
    Status (*x_inverse)(void *self, const void *fields, int field_count);
    Status (*y_inverse)(void *self, const Rows *rows, int planes, int field_count);
    /* To physical space, the products, and back. Raises `*fastest`, on the device, unless NULL. */
    Status (*z_products)(void *self, int planes, double *cfl_rate);
    /* From products to fluxes. */
    Status (*y_forward)(void *self, const Rows *rows, int planes);
    /* From one equation's fluxes in the columns to its update. */
    Status (*x_forward)(void *self, const Update *update);
} Passes;

/* Where a batch's products start, counted in fields from its first. A single group of products
 * overwrites its inputs; several groups all need the velocity. */
static inline int first_product_slot(const System *system)
{
    return system->group_count == 1 ? 0 : system->field_count;
}

/* The factor that the forward transforms leave out. */
static inline double forward_scale(const Grid *grid)
{
    return 1 / (double)grid_points(grid);
}
