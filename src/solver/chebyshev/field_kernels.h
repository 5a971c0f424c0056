/* The pointwise work of a flow between walls, outside its stages. */
#pragma once

#include "platform/base/variants.h"
#include "spectral/pipeline/layout.h"

typedef struct {
    Modes modes;
    void *to;
    const void *from;
    const void *slopes; /* x derivatives of some of those fields */
    int count;
    double factor;
    uint64_t key;
} WallFields;

/* The first two fields of the columns, a and b. */
typedef struct {
    Modes modes;
    Columns columns;
    const double *weights;
    double offset;    /* comes off a, in the means */
    int second;       /* 0 if b is a itself */
    double *spectrum; /* [plane][ky] or [plane][kz] */
} WallPair;

enum { PAIR_AA, PAIR_ALONG_WALLS, PAIR_BB, PAIR_AB, PAIR_SUMS };

/* Over both parities of each row, and mz, with an extent.i of 1. */
DECLARE_LOOP(differentiate_columns, WallFields)
/* The next are over the modes. This one adds factor × `count` fields. */
DECLARE_LOOP(add_wall_fields, WallFields)
DECLARE_LOOP(fill_wall_noise, WallFields)
/* From the velocity, with the slopes of v and w, or of u. */
DECLARE_LOOP(find_wall_vorticity, WallFields)
DECLARE_REDUCTION(find_largest_divergence, WallFields)

/* Over rows, planes and mz: <a²>, <|grad a|²> along the walls, <b²> and <a b>. */
DECLARE_REDUCTION(sum_wall_pair, WallPair)
/* Over planes and wavenumbers: adds this rank's part of the fluctuations' <a b>. */
DECLARE_LOOP(add_y_spectrum, WallPair)
DECLARE_LOOP(add_z_spectrum, WallPair)
