/* The interpreter, at the points of some lines along the last axis. */
#pragma once

#include "language/expression/code.h"
#include "platform/base/variants.h"

typedef struct {
    const Code *code;
    Span routine;
    const void *inputs; /* both real [field][line][point] */
    void *outputs;
    int64_t field_stride;
    double *largest; /* unless NULL, the output only raises this */

    Grid grid;
    double shift[3];
    int64_t first_line; /* counted through the whole grid */
    int line_count;
    bool is_zipped; /* as line_pairs.h has the points */
    uint64_t noise_key;
} RoutineWork;

/* Over (1, 1, the points of the lines). */
DECLARE_LOOP(run_routine, RoutineWork)
