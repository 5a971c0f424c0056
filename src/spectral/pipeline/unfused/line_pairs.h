/* A CPU's transforms along z. Two real lines a and b go through one complex transform, as a + i b,
 * and only their retained modes are read or written.
 *
 * A line's bits depend on its partner. So partners are neighbours in one x-plane, and the last of
 * an odd number is its own. */
#pragma once

#include "spectral/fft/local.h"
#include "spectral/pipeline/passes.h"
#include "spectral/pipeline/unfused/line_pairs_kernels.h"

typedef struct {
    const Setup *setup;
    int spectrum_pitch;
    int block_lines; /* the most that one call takes: an even number */
    void *padded;    /* the inverse's input, which keeps its zeros from call to call */
    void *whole;     /* the forward's output */
    void *zipped;
    LocalPlan *inverse, *forward;
} LinePairs;

/* It is to be closed whatever the status. */
Status line_pairs_open(LinePairs *pairs, const Setup *setup, int spectrum_pitch, Pool *pool);
void line_pairs_close(LinePairs *pairs);

/* Between spectra, complex [line][spectrum_pitch], and points, real [pair][z][2]. Pointwise work
 * needs no other order. Both arrays have room for a whole block. */
Status line_pairs_inverse(const LinePairs *pairs, int lines, void *spectra, void *points);
Status line_pairs_forward(const LinePairs *pairs, int lines, void *spectra, void *points);

/* From such points to points in order, real [line][z]. */
Status line_pairs_unzip(const LinePairs *pairs, int lines, void *zipped, void *points);

/* The transforms with the points in order, real [line][z]. */
Status line_pairs_inverse_in_order(const LinePairs *pairs, int lines, void *spectra, void *points);
Status line_pairs_forward_in_order(const LinePairs *pairs, int lines, void *spectra, void *points);
