/* The pointwise work behind derived.h. */
#pragma once

#include "platform/base/variants.h"
#include "spectral/modes/modes.h"

typedef struct {
    Modes modes;
    const void *state;
    void *rate;
    int field; /* of a gradient */
} Derivation;

/* Both are over the modes. */
DECLARE_LOOP(make_gradient, Derivation)
DECLARE_LOOP(make_vorticity, Derivation)
