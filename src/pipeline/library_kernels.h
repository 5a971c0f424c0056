/* The pointwise steps between the library path's transforms. */
#pragma once

#include "base/variants.h"
#include "equations/stage.h"
#include "pipeline/layout.h"

/* A group of rows in the x pass: complex [x][row][mz]. */
typedef struct {
    Modes modes;
    void *values;
    int64_t field_stride, x_stride;
    int width; /* the rows that it has room for */
    Slab rows; /* those that it holds, within the rank's slab */
} RowGroup;

typedef struct {
    RowGroup group;
    void *field; /* of modes */
    double scale;
} RowCopy;

typedef struct {
    RowGroup group;
    Update update;
} RowUpdate;

/* Between rows and a batch of spectra, complex [plane][y][pitch]. */
typedef struct {
    Modes modes;
    Rows rows;
    int field, pitch;
    void *spectra;
    const void *paired_with; /* the spectra of a flux's other product, or NULL */
} PlaneCopy;

/* Real lines, [field][line][z]. */
typedef struct {
    ProductGroup group;
    const void *fields;
    void *products;
    int64_t field_stride, line_length;
    double *cfl_rate;
} LineProducts;

typedef struct {
    Status (*pad_rows)(const Device *, Index, const RowCopy *);
    Status (*cut_rows)(const Device *, Index, const RowCopy *);
    Status (*update_rows)(const Device *, Index, const RowUpdate *);
    Status (*pad_planes)(const Device *, Index, const PlaneCopy *);
    Status (*cut_planes)(const Device *, Index, const PlaneCopy *);
    /* These two are indexed by Coupling. */
    Status (*products[3])(const Device *, Index, const LineProducts *);
    Status (*find_cfl_rate[2])(const Device *, Index, const LineProducts *);
} LibraryKernels;

DECLARE_VARIANTS(LibraryKernels, library_kernels)
