/* Fills a round trip's field, and holds its spectrum and its return to their bounds, which
 * docs/roundtrip.md derives. */
#pragma once

#include "io/hdf/input.h"
#include "run/case/case.h"
#include "run/roundtrip/tables.h"
#include "spectral/fft/layout.h"

#define FIELD_DATASET "field"

typedef struct {
    const char *title, *error_key, *tolerance_key; /* the keys are the report's */
    double error, tolerance;
} Check;

enum { MOST_CHECKS = 5 };

/* Start one with its first four members, and the rest zeroed. */
typedef struct {
    MPI_Comm comm;
    const Device *device;
    const Case *settings;
    const Input *input; /* if the field comes from a file */

    Tables tables;
    void *stored; /* some planes of the file */
    double *rows; /* of totals, one for each plane */
    double unit;
    double start[MOST_TOTALS]; /* the measure of the field as it was filled */
    Check checks[MOST_CHECKS];
    int check_count;
} Verifier;

/* On one rank, dividing by the point count would cost a fourth pass over memory. The check does it
 * instead, since it reads the field anyway. */
static inline TransformShape roundtrip_shape(const Case *settings)
{
    return (TransformShape){.grid = settings->flow.grid,
                            .precision = settings->flow.precision,
                            .unscaled_inverse = true};
}

/* Takes its buffers from the pool. One without a device only counts. */
Status verifier_prepare(Verifier *verifier, Pool *pool);

/* These three are collective, and all ranks return the same status. They come in this order. */
Status verifier_fill(Verifier *verifier, void *field);
Status verifier_check_spectrum(Verifier *verifier, void *spectrum);
/* Takes an unscaled inverse, and divides it by the point count in the same pass. */
Status verifier_check_field(Verifier *verifier, void *field);

/* FAILED, with the first check whose error is over its tolerance or not a number. */
Status verifier_verdict(const Verifier *verifier);
