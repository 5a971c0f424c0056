/* The five passes of a stage: two of the x solver, and three of the plane engine. The fused path
 * and the unfused one each fill in both tables. */
#pragma once

#include "platform/base/pool.h"
#include "spectral/equations/stage.h"
#include "spectral/modes/sphere.h"
#include "spectral/pipeline/layout.h"
#include "spectral/pipeline/plane_loop.h"
#include "spectral/pipeline/stopwatch.h"

typedef enum { X_INVERSE, Y_INVERSE, Z_PRODUCTS, Y_FORWARD, X_FORWARD, PASS_COUNT } Pass;

/* What all passes of one pipeline share. */
typedef struct {
    Device *device; /* NULL while only counting memory */
    DeviceKind kind;
    GpuModel gpu;
    Precision precision;
    Modes modes;
    System system;
    bool shows_velocity;
    Columns columns;
    const RowPlace *row_places;      /* the columns' places, on the host */
    const void *phases;              /* of the present shift (see equations/shift.h), or NULL */
    const double *x_inverse_spacing; /* on the device, by global plane; NULL if they are alike */
    void *plan_work;                 /* cuFFT's work area */
    Stopwatch *stopwatch;            /* that times each Pass, or NULL */
} Setup;

/* `self` is the path's own state. */
typedef struct {
    /* From formulas of some fields of modes to columns. */
    Status (*inverse)(void *self, const void *fields, const StageInput *inputs, int count);
    /* From one equation's terms in the columns to its update. */
    Status (*forward)(void *self, const Update *update);
    /* From columns to fields of modes. */
    Status (*to_modes)(void *self, void *fields, int count);
} XPasses;

/* Where a z pass leaves the largest local_cfl_rate of a batch, on the device. */
typedef struct {
    double *largest;                 /* NULL if it is not wanted */
    const double *x_inverse_spacing; /* from the batch's first plane on, or NULL */
} CflSearch;

/* These work on one batch of planes. */
typedef struct {
    Status (*y_inverse)(void *self, const Rows *rows, int planes, int input_count);
    /* To physical space, the products, and back. Stores the velocity, unless NULL. */
    Status (*z_products)(void *self, const System *system, int planes, CflSearch cfl,
                         const Batch *velocity);
    /* From products to terms. */
    Status (*y_forward)(void *self, const Rows *rows, int planes);
} PlanePasses;

#define TIMED_PASS(setup, pass, call)                                                              \
    do {                                                                                           \
        TRY(stopwatch_start((setup)->stopwatch, pass));                                            \
        TRY(call);                                                                                 \
        TRY(stopwatch_stop((setup)->stopwatch));                                                   \
    } while (0)

/* Where a batch's products start, counted in fields from its first. A single group of products
 * overwrites its inputs; several groups all need the velocity. */
static inline int first_product_slot(const System *system)
{
    return system->group_count == 1 ? 0 : system->input_count;
}

static inline int slot_count(const System *system)
{
    return MAX(system->input_count, first_product_slot(system) + system->product_count);
}

/* The factor that the forward transforms leave out. */
static inline double forward_scale(const Grid *grid)
{
    return 1 / (double)grid_points(grid);
}

/* An x-plane is lines along the last axis. In two dimensions it is one line, and the y passes only
 * gather its modes from their rows and put them back. */
static inline int lines_per_plane(const Grid *grid)
{
    return grid->is_2d ? 1 : grid->n[Y];
}

static inline int line_points(const Grid *grid)
{
    return grid->n[last_axis(grid)];
}

/* own_row, for the host. */
static inline char *row_in_columns(const Setup *setup, int field, int row)
{
    Columns columns = setup->columns;
    columns.places = setup->row_places;
    return own_row(&setup->modes, &columns, field, row);
}

/* The bytes of a global row in the columns and in messages. */
static inline int row_bytes_of(const Setup *setup, int row)
{
    return (int)round_up(row_length(&setup->modes, row) * (int64_t)complex_bytes(setup->precision),
                         ROW_ALIGNMENT);
}

static inline char *element_at(const Setup *setup, const void *values, int64_t offset)
{
    return (char *)values + offset * complex_bytes(setup->precision);
}
