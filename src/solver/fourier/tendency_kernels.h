/* The pointwise work of tendency.h. Both kernels go over the modes. */
#pragma once

#include "platform/base/variants.h"
#include "spectral/equations/stage.h"

typedef struct {
    Modes modes;
    Equation momentum;
    Stage stage;
    const void *velocity;
    void *rate;
} Tendency;

DECLARE_LOOP(balance_force, Tendency)
DECLARE_LOOP(damp_and_project, Tendency)
