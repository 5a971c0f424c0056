#include "spectral/pipeline/unfused/plans.h"

enum { STAGE_BATCH_BYTES = 256 << 20, FEWEST_BATCHES = 16 };
/* Visits alone are rare, so there a batch spares memory rather than time. */
enum { VISIT_BATCH_BYTES = 64 << 20 };
/* Less than this takes as long to launch as to do. */
enum { LEAST_BATCH_BYTES = 4 << 20 };

/* Rows that are an odd number of a CPU's cache lines apart fall into different cache sets. Without
 * this, a transform across rows of 2^a values takes up to eight times as long. */
int row_skew(const Setup *setup)
{
    return setup->kind == CPU ? ROW_ALIGNMENT / 2 / (int)complex_bytes(setup->precision) : 0;
}

int batch_size(const Setup *setup, bool visits_alone, int64_t elements_each, int count)
{
    const int64_t bytes = visits_alone ? VISIT_BATCH_BYTES : STAGE_BATCH_BYTES;
    const int64_t each = elements_each * (int64_t)complex_bytes(setup->precision);
    const int64_t share = MAX(count / FEWEST_BATCHES, MIN(LEAST_BATCH_BYTES / each, count));
    return setup->kind == GPU ? (int)MAX(MIN(bytes / each, share), 1) : 1;
}

Status plan_columns(const Setup *setup, int axis, int direction, int64_t stride, int64_t count,
                    LocalPlan **plan)
{
    const LocalLayout layout = {.stride = stride, .distance = 1};
    const LocalShape shape = {.kind = direction == FORWARD ? COMPLEX_FORWARD : COMPLEX_INVERSE,
                              .precision = setup->precision,
                              .dimensions = 1,
                              .n = {setup->modes.grid.n[axis]},
                              .count = count,
                              .in = layout,
                              .out = layout,
                              .in_place = true};
    return local_plan_create(setup->device, &shape, plan);
}

/* Only cuFFT can say what it needs. Short of a large prime factor, it is one batch at most. */
size_t plans_work_bytes(const Setup *setup, LocalPlan *const plans[2], int64_t elements)
{
    if (setup->kind == CPU)
        return 0;
    size_t bytes = elements * complex_bytes(setup->precision);
    for (int direction = INVERSE; direction <= FORWARD && plans[direction]; direction++)
        bytes = MAX(bytes, local_plan_work_bytes(plans[direction]));
    return bytes;
}
