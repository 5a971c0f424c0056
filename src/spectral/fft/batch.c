#include "spectral/fft/batch.h"

/* Pieces of interleaved lines stay a multiple of this, so that a GPU reads whole cache lines. */
enum { PIECE_UNIT = 32 };

static int64_t halve(int64_t count)
{
    const int64_t half = divide_up(count, 2);
    return half > PIECE_UNIT ? round_up(half, PIECE_UNIT) : half;
}

/* Halves the shape's count while the work area is too large, and for as long as that helps. */
static Status plan_piece(const Device *device, LocalShape *shape, size_t allowance,
                         LocalPlan **plan)
{
    for (size_t before = SIZE_MAX;; shape->count = halve(shape->count)) {
        TRY(local_plan_create(device, shape, plan));
        const size_t work = local_plan_work_bytes(*plan);
        if (work <= allowance || work >= before || shape->count == 1)
            return OK;
        before = work;
        local_plan_destroy(*plan);
    }
}

Status batch_create(const Device *device, LocalShape shape, size_t allowance, BatchedPlan *batch)
{
    *batch = (BatchedPlan){0};
    const int64_t count = shape.count;
    if (count == 0)
        return OK;
    TRY(plan_piece(device, &shape, allowance, &batch->piece));
    const LocalLayout *complex_side = shape.kind == REAL_FORWARD ? &shape.out : &shape.in;
    batch->pieces = count / shape.count;
    batch->piece_bytes = shape.count * complex_side->distance * complex_bytes(shape.precision);

    shape.count = count % shape.count;
    TRY(local_plan_create(device, &shape, &batch->rest));
    batch->work_bytes =
        MAX(local_plan_work_bytes(batch->piece), local_plan_work_bytes(batch->rest));
    return OK;
}

void batch_destroy(BatchedPlan *batch)
{
    local_plan_destroy(batch->piece);
    local_plan_destroy(batch->rest);
    *batch = (BatchedPlan){0};
}

Status batch_run(const BatchedPlan *batch, void *values, void *work)
{
    char *next = values;
    for (int64_t i = 0; i < batch->pieces; i++, next += batch->piece_bytes)
        TRY(local_plan_run(batch->piece, next, next, work));
    return batch->rest ? local_plan_run(batch->rest, next, next, work) : OK;
}
