/* The sums behind means.h. */
#pragma once

#include "flow/flow_kernels.h"

enum { VELOCITY_SQUARED, VORTICITY_SQUARED, HELICITY, VELOCITY_SUMS };

typedef struct {
    Status (*sum_velocity)(const Device *, Index, const ModeFields *, double *);
} MeansKernels;

DECLARE_VARIANTS(MeansKernels, means_kernels)
