/* The pointwise work of tendency.h. Both kernels go over the modes. */
#pragma once

#include "platform/base/variants.h"
#include "spectral/equations/stage.h"

typedef struct {
    Modes modes;
    Equation momentum;
    Stage stage;
    const void *velocity, *buoyancy; /* the latter may be NULL */
    void *rate;
} Tendency;

typedef struct {
    Status (*add_body_forces)(const Device *, Index, const Tendency *);
    Status (*damp_and_project)(const Device *, Index, const Tendency *);
} TendencyKernels;

DECLARE_VARIANTS(TendencyKernels, tendency_kernels)
