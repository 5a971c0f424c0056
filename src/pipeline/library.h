/* The passes on cuFFT's or FFTW's plans. They serve any grid, and every visit to physical space.
 *
 * A library's result for one line changes with the size and the strides of its batch. So every plan
 * here depends on the grid alone, and a short last batch is transformed as a full one. */
#pragma once

#include "fft/local.h"
#include "pipeline/library_kernels.h"
#include "pipeline/line_pairs.h"
#include "pipeline/passes.h"
#include "pipeline/pipeline.h"

enum { INVERSE, FORWARD };

typedef struct {
    const Setup *setup;
    const LibraryKernels *kernels;
    RowGroup group;
    int batch_planes;
    int block_lines;       /* the z lines that one call transforms */
    char *spectra, *reals; /* [field][plane][y][z] */
    int spectrum_pitch;
    int64_t spectrum_stride; /* from one field to the next, in elements */
    int64_t real_stride;
    LocalPlan *x_plans[2];
    LocalPlan *plane_plans[2]; /* a GPU's, along y and z at once */
    LocalPlan *y_plans[2];     /* a CPU's, with its pairs along z */
    LinePairs pairs;
    void *work;
} Library;

extern const Passes library_passes;

/* A library that serves visits alone takes less room. It is to be closed whatever the status. */
Status library_open(Library *library, const Setup *setup, bool visits_alone, Pool *pool);
void library_close(Library *library);

/* After y_inverse: brings the first fields of a batch to physical space, at `reals`. */
Status library_to_physical(Library *library, int field_count);
/* The way back, as far as the rows. */
Status library_from_physical(Library *library, const Rows *rows, int planes, int field_count);
/* From the columns to modes. */
Status library_to_modes(Library *library, void *fields, int field_count);
