/* What a flow between walls has beside its two registers. */
#pragma once

#include "solver/chebyshev/chebyshev.h"
#include "solver/flow/flow.h"

/* One component on one wall; see conditions.h. */
typedef struct {
    Expression *formula; /* the case's, or NULL */
    bool is_held;        /* at a caller's array */
    bool is_patterned;   /* it varies along the wall, and its modes are among the patterns */
    bool is_known;
    double mean, size; /* the second is the largest so far */
} WallState;

typedef struct {
    /* On the device. */
    Integrals *integrals; /* by degree */
    double *weights;      /* by plane */
    void *terms;          /* a stage's; between stages, at least two fields of scratch */
    void *unknowns;       /* see stage.h */
    double *spectrum;     /* scratch for one along the walls, at every plane */
    /* Traces, by component: the conditions that vary along a wall, those that the state meets, and
     * those that the solves are to meet. */
    void *patterns, *met, *wanted;
    void *blowing_rate; /* one trace */
    double *means;      /* see stage.h */

    size_t term_bytes;
    size_t factor_place; /* of the solves, in bytes from the start of the terms */

    /* On the host. */
    double *spectrum_here;
    double *series;                     /* scratch for twice count[X] values */
    double *wall_values;                /* scratch for three fields on both walls */
    void *wall_spectrum, *wall_columns; /* and for one wall's modes: all, and this rank's */

    WallState on_walls[MAX_FIELDS][WALL_COUNT];
    unsigned sealed; /* the components that only diffuse through the walls, at given rates */
    bool has_traces;
    double bulk_velocity; /* the last that was asked for */
} WallMemory;

static inline WallMemory *wall_memory(const Flow *flow)
{
    return flow->own;
}

static inline size_t wall_points(const Flow *flow)
{
    return (size_t)flow->modes.grid.n[Y] * flow->modes.grid.n[Z];
}

/* One of the three fields of `wall_values`. */
static inline double *wall_scratch(const Flow *flow, int number)
{
    return wall_memory(flow)->wall_values + wall_points(flow) * WALL_COUNT * number;
}

/* Of one component, on both walls. */
size_t trace_bytes(const Flow *flow);

/* Where the solves' sums follow their factors, in bytes. */
size_t factor_bytes(const Flow *flow);

/* Takes the memory, and fills the tables. */
Status walls_open(Flow *flow);
/* New parameters may bring new terms. It is not collective. */
Status walls_reserve_terms(Flow *flow);
