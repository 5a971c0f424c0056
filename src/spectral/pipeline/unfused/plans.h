/* What the halves of the unfused path share. It runs on cuFFT's or FFTW's plans, and serves any
 * grid.
 *
 * A library's result for one line changes with the size and the strides of its batch. So every plan
 * here depends on the grid alone, and a short last batch is transformed as a full one. */
#pragma once

#include "spectral/fft/local.h"
#include "spectral/pipeline/passes.h"

enum { INVERSE, FORWARD };

/* The elements to add to a row. */
int row_skew(const Setup *setup);
/* How many of `count` rows or planes to take at once. */
int batch_size(const Setup *setup, bool visits_alone, int64_t elements_each, int count);

/* For `count` columns along an axis that lie side by side, in place. */
Status plan_columns(const Setup *setup, int axis, int direction, int64_t stride, int64_t count,
                    LocalPlan **plan);
/* The work area of a pair of plans, made or not, whose batch has this many elements. */
size_t plans_work_bytes(const Setup *setup, LocalPlan *const plans[2], int64_t elements);
