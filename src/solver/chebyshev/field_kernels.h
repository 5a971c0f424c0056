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

typedef struct {
    /* Over both parities of each row, and mz, with an extent.i of 1. */
    Status (*differentiate)(const Device *, Index, const WallFields *);
    /* The next are over the modes. This one adds factor × `count` fields. */
    Status (*add)(const Device *, Index, const WallFields *);
    Status (*fill_noise)(const Device *, Index, const WallFields *);
    /* From the velocity, with the slopes of v and w, or of u. */
    Status (*vorticity)(const Device *, Index, const WallFields *);
    Status (*largest_divergence)(const Device *, Index, const WallFields *, double *);

    /* Over rows, planes and mz: <a²>, <|grad a|²> along the walls, <b²> and <a b>. */
    Status (*sum_pair)(const Device *, Index, const WallPair *, double *);
    /* Over planes and wavenumbers: adds this rank's part of the fluctuations' <a b>. */
    Status (*add_spectrum[3])(const Device *, Index, const WallPair *);
} WallFieldKernels;

DECLARE_VARIANTS(WallFieldKernels, wall_field_kernels)
