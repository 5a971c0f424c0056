/* The gathering behind shell_sums.h. */
#pragma once

#include "platform/base/variants.h"
#include "spectral/modes/modes.h"

typedef struct {
    Modes modes;
    const void *a, *b;
    int count;
    int shells;
    double *sums; /* [row][shell] */
} ShellProducts;

/* A row is this many lines along z, or in two dimensions along x. */
POINTWISE int lines_in_row(const Modes *modes)
{
    return modes->count[modes->grid.is_2d ? Z : X];
}

typedef struct {
    /* Over (1, row, shell). */
    Status (*gather)(const Device *, Index, const ShellProducts *);
    /* The last of the shells alone, over (row, line, 1). */
    Status (*sum_last)(const Device *, Index, const ShellProducts *, double *);
} ShellSumsKernels;

DECLARE_VARIANTS(ShellSumsKernels, shell_sums_kernels)
