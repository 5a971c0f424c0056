/* The loops that make one complex line of two real ones, and part them again. */
#pragma once

#include "platform/base/variants.h"

typedef struct {
    void *lines; /* [line][pitch]: complex modes or real points */
    void *pairs; /* complex [pair][nz] */
    int64_t line_count, pitch, nz;
} PairCopy;

/* Over (0, pair, mz) or (0, pair, z). */
typedef Status (*PairLoop)(const Device *, Index, const PairCopy *);

typedef struct {
    PairLoop join_spectra, part_spectra, zip_points, unzip_points;
} LinePairKernels;

DECLARE_VARIANTS(LinePairKernels, line_pair_kernels)
