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

DECLARE_LOOP(pad_rows, RowInput)
DECLARE_LOOP(cut_rows, RowCopy)
DECLARE_LOOP(update_rows, RowUpdate)
/* Over the modes, on either path: adds a buoyancy's force to the velocity's rate. */
DECLARE_LOOP(add_lift, Update)
/* Over (1, axis, place), on either path. */
DECLARE_LOOP(fill_phases, PhaseTable)
DECLARE_LOOP(pad_plane_spectra, PlaneCopy)
DECLARE_LOOP(cut_plane_spectra, PlaneCopy)
DECLARE_LOOP(form_products, LineProducts)
DECLARE_LOOP(find_line_cfl_rate, LineProducts)
