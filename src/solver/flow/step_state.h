/* What a flow carries from one step to the next, beside its fields and its forces. An array by
 * field has each field's entry at its first component. */
#pragma once

#include "platform/base/status.h"
#include "solver/flow/mode_sample.h"
#include "solver/flow/named_means.h"

/* See held_force.h. */
typedef struct {
    Sketches last;
    double peak_sizes[MAX_FIELDS], peak_rates[MAX_FIELDS];
    int64_t rough_changes; /* one after another */
} HeldForce;

/* See control.h. Checkpoints carry all but the last group. */
typedef struct {
    double step;         /* the longest that the estimates allow; 0 to start anew */
    int64_t is_starting; /* so the step may more than double */
    double error;        /* of the fields in the last step, with any aliases */
    double largest;      /* the same without them */
    double sizes[MAX_FIELDS];
    double shock; /* the largest recent change by a caller, as a share of its field */
    HeldForce force;
    int64_t unsettled_walls; /* a bit for each component that may not meet the case's conditions */

    double allowed;          /* the present step, before it was cut to fit an output or a force */
    double feet[MAX_FIELDS]; /* rates of change that are too faint to follow; see lookahead.h */
    double largest_terms[MAX_FIELDS]; /* of the estimates' term_sizes in this launch */
    /* While a step is being taken back: its first length, and the most that it may now have. */
    double first_try, next_try;
    /* By field, for the estimate of the present step; see chebyshev/conditions.h. */
    double wall_jumps[MAX_FIELDS], wall_swings[MAX_FIELDS];
    bool nears_pulse, crosses_jump;
    bool has_warned;
    const char *subject; /* what had the largest error */
} StepControl;

/* Means over the steps since the series' last row. */
typedef struct {
    int64_t steps;
    double span;
    double time_step, cfl;
    double step_error; /* the largest */
    double injection[MAX_FIELDS];
    double growth_rates[MAX_FIELDS]; /* of the tangents */
} RowMeans;

/* The end of a field's spectrum; see fourier/tail.h. */
typedef struct {
    bool is_known;
    double square, share;
} Tail;

/* Of one launch, which warns of each fault once. */
typedef struct {
    bool is_unresolved[MAX_FIELDS];
    bool decay_is_lost, has_thin_layers;
    double longest_step, span; /* of its steps */
    int64_t steps;             /* at the last look, and the fields' amounts then */
    double amounts[MAX_FIELDS];
    int64_t next_look;      /* at the tails */
    Tail tails[MAX_FIELDS]; /* the least so far */
    double time, tail; /* between walls: of the last look, and a running mean of the heat flux's */
} ResolutionWatch;

/* See growth.h. */
typedef struct {
    bool are_known;
    double time; /* of the last check */
    double sizes[MAX_FIELDS], powers[MAX_FIELDS];
    double impulses[MAX_FIELDS]; /* the most that the forces have added to each size since */
} Ceilings;

/* See diagnostics.h. */
typedef struct {
    NamedMeans means;
    int64_t means_step; /* the step after which they were measured, or -1 */
    ResolutionWatch resolution;
    Ceilings ceilings;
    char fault[MESSAGE_SIZE]; /* why the state is not to be trusted, or empty */

    /* The rest goes through checkpoints. */
    RowMeans row;
    double residuals[MAX_FIELDS]; /* the velocity's is for the magnetic energy too */
    double shortest_check; /* while the residuals wait for a step at least this long; otherwise 0 */
} Diagnostics;
