/* The table that each transform library fills in. Only local.c calls it. */
#pragma once

#include "spectral/fft/local.h"

typedef struct {
    Status (*create)(LocalPlan *plan);
    void (*destroy)(LocalPlan *plan); /* also after a failed create */
    Status (*run)(const LocalPlan *plan, void *in, void *out, void *work);
} LocalOps;

struct LocalPlan {
    const LocalOps *ops;
    const Device *device;
    LocalShape shape;
    size_t work_bytes;
    void *fftw;
    int cufft;
    bool has_cufft;
};

extern const LocalOps fftw_ops;
extern const LocalOps cufft_ops;
