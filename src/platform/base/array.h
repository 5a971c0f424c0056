/* The arrays that HDF5 datasets hold, and the part of one that a rank has in memory. */
#pragma once

#include "platform/base/device.h"
#include "platform/base/grid.h"

typedef enum {
    REAL_VALUES,
    COMPLEX_VALUES, /* in a file, the compound {r, i} */
    INTEGER_VALUES, /* int64_t, with the precision DOUBLE */
} ValueKind;

enum { MAX_AXES = 8 };

typedef struct {
    ValueKind kind;
    Precision precision;
    int axes; /* 0 for a single value */
    int64_t n[MAX_AXES];
} Array;

/* Some planes of an array, in memory, in the array's order. Slabs along Y are [nx][count][nz]. */
typedef struct {
    const Device *device; /* where the values are; NULL for the host */
    void *values;
    int axis;
    int64_t first, count; /* the planes along that axis; may be none */
    int64_t pitch;        /* values from one line of the last axis to the next; 0 if not padded */
} Part;

/* [nx][ny][nz], or [nx][ny] in two dimensions. */
Array array_on_grid(const Grid *grid, ValueKind kind, Precision precision);
/* All of an array, on the host. */
Part whole_array(const Array *array, void *values);

int64_t array_values(const Array *array);
size_t value_bytes(const Array *array);
bool same_shape(const Array *a, const Array *b);

/* Such as "64 x 48 x 32". */
typedef struct {
    char text[MAX_AXES * 24];
} ShapeText;
ShapeText shape_text(const Array *array);
