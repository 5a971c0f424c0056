/* The loops that make one complex line of two real ones, and part them again. */
#pragma once

#include "platform/base/variants.h"

typedef struct {
    void *lines; /* [line][pitch]: complex modes or real points */
    void *pairs; /* complex [pair][nz] */
    int64_t line_count, pitch, nz;
} PairCopy;

/* Over (0, pair, mz) or (0, pair, z). */
DECLARE_LOOP(join_spectra, PairCopy)
DECLARE_LOOP(part_spectra, PairCopy)
DECLARE_LOOP(zip_points, PairCopy)
DECLARE_LOOP(unzip_points, PairCopy)
