/* The pointwise steps of the textbook stage. */
#pragma once

#include "spectral/equations/stage.h"
#include "tools/bench/noise_kernels.h"

enum { TEXTBOOK_WORK_FIELDS = 6 };

typedef struct {
    Spectra velocity;
    void *work; /* u and its curl, then their cross product; spaced like the velocity's fields */
    double viscosity;
    Stage stage;
} TextbookFields;

DECLARE_LOOP(take_curl, TextbookFields)       /* over a whole spectrum */
DECLARE_LOOP(multiply_points, TextbookFields) /* over the points */
DECLARE_LOOP(update_modes, TextbookFields)    /* over the retained modes */
