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
    Operands fields;
    const Summand *summands; /* NULL for the state's component `field`, as it is */
    Span column;
    int field;
    const void *phases;
} RowInput;

typedef struct {
    RowGroup group;
    ToModes to;
    const void *phases;
} RowCopy;

typedef struct {
    RowGroup group;
    Update update;
    unsigned char slots[MAX_PRODUCTS]; /* where the group has each of the equation's terms */
} RowUpdate;

/* Between rows and a batch of spectra, complex [slot][plane][y][pitch]. The sum is of the rows'
 * fields on the way in, and of the slots on the way out. With no summands, `field` keeps its
 * number. */
typedef struct {
    Modes modes;
    Rows rows;
    int field, pitch;
    void *spectra;
    int64_t slot_stride;
    const Summand *summands;
    Span sum;
} PlaneCopy;

DECLARE_LOOP(pad_rows, RowInput)
DECLARE_LOOP(cut_rows, RowCopy)
DECLARE_LOOP(update_rows, RowUpdate)
DECLARE_LOOP(pad_plane_spectra, PlaneCopy)
DECLARE_LOOP(cut_plane_spectra, PlaneCopy)
