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

typedef struct {
    Status (*take_curl)(const Device *, Index, const TextbookFields *); /* over a whole spectrum */
    Status (*multiply)(const Device *, Index, const TextbookFields *);  /* over the points */
    Status (*update)(const Device *, Index, const TextbookFields *); /* over the retained modes */
} TextbookKernels;

DECLARE_VARIANTS(TextbookKernels, textbook_kernels)
