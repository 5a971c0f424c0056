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

/* Over (1, row, shell). */
DECLARE_LOOP(gather_shells, ShellProducts)
/* The last of the shells alone, over (row, line, 1). */
DECLARE_REDUCTION(sum_last_shell, ShellProducts)
