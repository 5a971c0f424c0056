/* The pointwise work behind derived.h. */
#pragma once

#include "platform/base/variants.h"
#include "spectral/modes/modes.h"

typedef struct {
    Modes modes;
    const void *state;
    void *rate;
    double rotation[3];
    const void *buoyancy; /* within the state, or NULL */
    int field;            /* of a gradient */
    double sign;          /* of what is added */
} Derivation;

/* One field on some planes. */
typedef struct {
    void *values;
    int64_t plane_points;
    double mean;
} Squares;

/* These four are over the modes. */
DECLARE_LOOP(make_gradient, Derivation)
DECLARE_LOOP(make_vorticity, Derivation)
/* Turns the nonlinear term in the rate into the pressure that balances it and the forces. */
DECLARE_LOOP(balance_pressure, Derivation)
/* Adds the rate's second field to its first, but for the mean. */
DECLARE_LOOP(add_second_field, Derivation)
/* Over (plane, 1, point). */
DECLARE_LOOP(square_points, Squares)
