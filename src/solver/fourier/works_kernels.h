/* The sums behind works.h. */
#pragma once

#include "platform/base/variants.h"
#include "spectral/equations/operands.h"
#include "spectral/modes/modes.h"

enum { WORKS_AT_ONCE = 4 };

typedef struct {
    Modes modes;
    Operands state;
    const Summand *summands;
    struct {
        int field, field_count; /* none for one that is not used */
        bool is_about_mean;
        Span linear[3];
    } at[WORKS_AT_ONCE];
} LinearWorks;

/* A batch's fields. */
typedef struct {
    const void *values;
    int64_t field_stride, plane_points, line_points;
    int field_count;
} PointSums;

/* Over the modes. */
DECLARE_REDUCTION(sum_linear_works, LinearWorks)
/* Over (plane × field_count + field, line, point). */
DECLARE_REDUCTION(sum_points, PointSums)
