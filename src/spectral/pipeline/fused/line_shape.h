/* How a team of threads transforms one complex line (see transform.cuh). */
#pragma once

#include "spectral/pipeline/passes.h"

enum { MAX_LINE_PASSES = 8 };

typedef struct {
    int length;
    int points, threads; /* the values that each thread holds, and how many threads that takes */
    int words;           /* of shared memory */
    /* The first radix is `points`, and the last one divides it. */
    int pass_count, radices[MAX_LINE_PASSES];
} LineShape;

/* Of a column along x or y, and of a real line along the last axis, as half as many values. */
LineShape column_shape(int side, Precision precision);
LineShape real_line_shape(int side);

/* Takes and fills a line's table of roots (see arguments.h). */
Status line_roots(const Setup *setup, LineShape shape, Pool *pool, void **roots);
