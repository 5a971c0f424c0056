/* The pointwise work of prescribed.h. */
#pragma once

#include "platform/base/variants.h"
#include "spectral/equations/stage.h"

/* One field of a force, on all the flow's modes, and a box to keep it on. */
typedef struct {
    Modes modes, box;
    const void *field;
    void *kept;
} Trimming;

/* The first three are the field's mean square beyond the box's cut, along each axis. */
enum { TRIM_SQUARE = 3, TRIM_SUMS };

typedef struct {
    const void *force; /* on the box */
    int component;
    bool counts_mean;
} ComponentSource;

enum { SOURCES_AT_ONCE = 8 };

typedef struct {
    Modes modes, box;
    int count;
    ComponentSource of[SOURCES_AT_ONCE];
    const void *state;
    void *rate; /* if not NULL, it gains gain × the force */
    double gain;
} SourceWork;

/* Over the flow's modes. */
DECLARE_REDUCTION(measure_trimming, Trimming)
/* These two go over the box. */
DECLARE_LOOP(keep_trimmed, Trimming)
/* <component × its force>, for each of SOURCES_AT_ONCE. */
DECLARE_REDUCTION(sum_source_power, SourceWork)
