/* Separable fields and their spectra, by the DFT's definition. */
#pragma once

#include "platform/base/pool.h"
#include "run/roundtrip/roundtrip_kernels.h"

typedef struct {
    Separable sine, sine_spectrum;   /* sin x cos y cos z */
    Separable probe, probe_spectrum; /* random phases */
} Tables;

/* A pool without a device only counts. */
Status tables_create(Pool *pool, const Grid *grid, Tables *tables);
