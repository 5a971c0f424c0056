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

typedef struct {
    /* These four are over the modes. */
    Status (*gradient)(const Device *, Index, const Derivation *);
    Status (*vorticity)(const Device *, Index, const Derivation *);
    /* Turns the nonlinear term in the rate into the pressure that balances it and the forces. */
    Status (*balance)(const Device *, Index, const Derivation *);
    /* Adds the rate's second field to its first, but for the mean. */
    Status (*add_second)(const Device *, Index, const Derivation *);
    /* Over (plane, 1, point). */
    Status (*square)(const Device *, Index, const Squares *);
} DerivedKernels;

DECLARE_VARIANTS(DerivedKernels, derived_kernels)
