/* The pointwise steps between the unfused path's transforms. */
#pragma once

#include "platform/base/variants.h"
#include "spectral/equations/stage.h"
#include "spectral/pipeline/layout.h"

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
    const void *fields; /* of modes */
    StageInput input;
    const void *phases;
} RowInput;

typedef struct {
    RowGroup group;
    void *field; /* of modes */
    double scale;
    const void *phases;
} RowCopy;

typedef struct {
    RowGroup group;
    Update update;
} RowUpdate;

typedef struct {
    Modes modes;
    double cells[3];
    void *phases;
} PhaseTable;

/* Between rows and a batch of spectra, complex [plane][y][pitch]. */
typedef struct {
    Modes modes;
    Rows rows;
    int field, pitch;
    void *spectra;
    const void *paired_with; /* the spectra of a term's other product, or NULL */
} PlaneCopy;

/* Real lines, [field][line][z]. */
typedef struct {
    ProductGroup group;
    const void *fields;
    void *products;
    int64_t field_stride, line_length;
    double *cfl_rate;
    const double *x_inverse_spacing; /* by plane, or NULL */
    int plane_lines;
} LineProducts;

typedef struct {
    Status (*pad_rows)(const Device *, Index, const RowInput *);
    Status (*cut_rows)(const Device *, Index, const RowCopy *);
    Status (*update_rows[2][3])(const Device *, Index, const RowUpdate *); /* [is_2d][law] */
    /* Over the modes, on either path: adds a buoyancy's force to the velocity's rate. */
    Status (*add_lift)(const Device *, Index, const Update *);
    /* Over (1, axis, place), on either path. */
    Status (*fill_phases)(const Device *, Index, const PhaseTable *);
    Status (*pad_planes)(const Device *, Index, const PlaneCopy *);
    Status (*cut_planes)(const Device *, Index, const PlaneCopy *);
    /* These two are indexed by Coupling. */
    Status (*products[COUPLING_COUNT])(const Device *, Index, const LineProducts *);
    Status (*find_cfl_rate[COUPLING_COUNT])(const Device *, Index, const LineProducts *);
} UnfusedKernels;

DECLARE_VARIANTS(UnfusedKernels, unfused_kernels)
