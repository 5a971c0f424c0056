/* A force on a band of modes. docs/forcing.md gives the formulas.
 *
 * A stage is linear in its right-hand side (see equations/stage.h), so the force's share is added
 * after the update, to the band alone. No other mode is touched on its account. */
#pragma once

#include "base/pool.h"
#include "equations/stage.h"
#include "flow/band.h"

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
    unsigned
        fields; /* bit f: a formula or a file may act on field f. Only memory is counted by it */
} Forcing;

static inline bool has_band(const Forcing *forcing)
{
    return forcing->kind >= CONSTANT_POWER && forcing->kind <= RANDOM_FORCE;
}

typedef struct {
    Band band;
    int64_t mode_count;
    void *kept; /* on the device: six fields of the band's box, from before a stage's update */

    /* The rest is state, which a checkpoint must carry. */
    void *random;     /* on the device: the next step's random force, as three fields of the box */
    double energy;    /* what constant-energy holds the band to */
    double injection; /* <u.f>, as a mean over the last step; at the start, its value then */
} Force;

typedef struct Flow Flow;

/* Takes the force's memory from the flow's pool. */
void forcing_allocate(Flow *flow);

/* Prepares the force for a new flow at t = 0, whose band it may rescale. It is BAD_INPUT if the
 * force has no energy to amplify. */
Status forcing_start(Flow *flow);

/* ---- For the time step ---- */

/* Whether the force acts in a step from the present time. */
bool forcing_is_on(const Flow *flow);
/* `goal`, or the time at which the force ends if that comes first. */
double forcing_landing(const Flow *flow, double goal);
/* From rest, a force with this <f.f> moves the fluid across two cells or so in 1 / this time. */
double push_frequency(const Grid *grid, double mean_square);
/* The fastest rate, per unit time, at which the force changes or changes the flow. */
Status forcing_frequency(Flow *flow, double *frequency);

/* These go around a stage's update. `power` is <u.f> at that stage. */
Status forcing_before_update(Flow *flow, Stage *stage);
Status forcing_after_update(Flow *flow, const Stage *stage, double *power);

Status forcing_end_step(Flow *flow);
