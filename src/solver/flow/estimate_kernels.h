/* The pointwise work of estimate.h, on one field. */
#pragma once

#include "platform/base/variants.h"
#include "solver/flow/mode_sample.h"
#include "spectral/equations/stage.h"

typedef struct {
    Modes modes;
    LineSet sets[2]; /* the second may have no rows */
    void *values;    /* the field's, in the state */
    Equation equation;
    Stage stage; /* the one that has just ended, for its exact decay */
    double gamma;
    uint64_t key;
    double alias_edge; /* |k|² beyond which aliases swamp the estimate */
} Estimation;

/* Each measure has a sum of squares of the estimate, and of the field at both ends of the step. The
 * mean's estimate goes with the whole field. The last measure alone has the estimate of the modes
 * beyond the alias_edge. */
typedef enum { FLUCTUATION, GRADIENT, MEAN, NEAR_CUTOFF, MEASURE_COUNT } Measure;
enum { ERROR_SQUARE, START_SQUARE, END_SQUARE, SUMS_OF_MEASURE };
enum {
    EARLY_FLUCTUATION = MEASURE_COUNT * SUMS_OF_MEASURE,
    EARLY_MEAN,
    SPOILT,
    FIRST_MEAN,
    ESTIMATE_SUMS
};

typedef struct {
    Modes modes;
    const void *values;
    uint64_t key;
    bool skips_mean;
} Sketching;

/* A kernel serves both sets. The second's rows follow the first's, and each row is one line. */
static inline Index both_sets(Index first, Index second)
{
    const Index extent = {first.i + second.i, 1, MAX(first.j * first.k, second.j * second.k)};
    return extent;
}

/* Over the segments. */
DECLARE_LOOP(begin_estimate, Estimation)
/* Over the picks: after each stage but the last, and after the last. */
DECLARE_LOOP(add_estimate_stage, Estimation)
DECLARE_REDUCTION(finish_estimate, Estimation)
/* For a last stage that has left out its decay: over the picks, and then over the modes. */
DECLARE_LOOP(find_hidden_errors, Estimation)
DECLARE_LOOP(decay_modes, Estimation)
/* Over the modes of one component. */
DECLARE_REDUCTION(sketch_modes, Sketching)
