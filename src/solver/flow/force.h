/* What drives a flow: the settings, and the state that goes with them. docs/forcing.md gives the
 * formulas. forces.h applies them. */
#pragma once

#include "language/expression/expression.h"
#include "platform/base/pool.h"
#include "solver/flow/band.h"
#include "solver/flow/mode_sample.h"
#include "spectral/equations/physics.h"
#include "spectral/equations/stage.h"

typedef enum {
    UNFORCED,
    CONSTANT_POWER,
    CONSTANT_ENERGY,
    RANDOM_FORCE,
    FORMULA_FORCE,
    FILE_FORCE
} ForcingKind;

typedef struct {
    ForcingKind kind;
    double power;
    double correlation_time;
    double energy; /* of the band; 0 for what it has at the start */
    double band[2];
    double until; /* 0 for ever */
    int64_t seed;
    double helicity; /* of a random force, relative: from -1 to 1 */
    bool horizontal; /* a random force has no w */
    unsigned fields; /* bit f: a formula or a file may act on field f */
} Forcing;

static inline bool has_band(const Forcing *forcing)
{
    return forcing->kind >= CONSTANT_POWER && forcing->kind <= RANDOM_FORCE;
}

/* Beside a force on a band, formulas may give the other fields' sources. */
static inline bool is_prescribed(const Forcing *forcing)
{
    return forcing->kind == FORMULA_FORCE || forcing->kind == FILE_FORCE || forcing->fields;
}

/* The forces that are given in space: the case's, and that of a caller of the library. */
enum { CASE_FORCE, CALLER_FORCE, FORCE_COUNT };

/* See prescribed.h. */
typedef struct {
    bool acts; /* it has been set, and is not zero */
    SourceTerms source;
    Expression *modulation; /* a driver that depends on t alone, or NULL for a constant 1 */
    Pool pool;
    void *memory[MAX_FIELDS]; /* of one that is kept on all modes */
    double sizes[MAX_FIELDS]; /* root mean squares, at a gain of 1; a vector's at its first field */
} Prescribed;

/* What the force did in one step. A vector's entry is at its first field. */
typedef struct {
    /* <u.f>, <B.f> or 2 <c' f>, as a mean over the step; at the start, its value then. */
    double injection[MAX_FIELDS];
    double size[MAX_FIELDS]; /* the largest √<f.f> of the given forces */
} ForceWork;

typedef struct {
    Band band;
    int64_t mode_count; /* of a random force */
    void *kept; /* on the device: two vectors of the band's box, from before a stage's update */
    Prescribed prescribed; /* the case's */
    Prescribed added;      /* a caller's, on all modes */
    Sketches added_sketches;
    bool added_follows_steps; /* it stands for one that changes smoothly, so the step follows it */
    ForceWork last;

    /* The rest is state, which a checkpoint must carry. */
    void *random;        /* on the device: the next step's random force, as a vector of the box */
    double energy;       /* what constant-energy holds the band to */
    int64_t fingerprint; /* of the file that a force was read from */
} Force;
