/* The gathering behind shell_sums.h. */
#pragma once

#include "base/variants.h"
#include "equations/modes.h"

typedef struct {
    Modes modes;
    const void *a, *b;
    int count;
    int shells;
    double *sums; /* [row][shell] */
} ShellProducts;

typedef struct {
    /* Over (1, row, shell). */
    Status (*gather)(const Device *, Index, const ShellProducts *);
} ShellSumsKernels;

DECLARE_VARIANTS(ShellSumsKernels, shell_sums_kernels)
