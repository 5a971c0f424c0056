#include "spectral/fft/local_ops.h"

#include <cufftXt.h>

static Status cufft_status(cufftResult result, const char *call)
{
    if (result == CUFFT_ALLOC_FAILED)
        return FAIL(BAD_INPUT, "out of memory: cuFFT cannot allocate its plan on the GPU");
    return result == CUFFT_SUCCESS ? OK : FAIL(FAILED, "%s: cuFFT error %d", call, (int)result);
}

#define CUFFT(call) cufft_status(call, #call)

static cufftType type_of(const LocalShape *shape)
{
    static const cufftType types[][2] = {
        [COMPLEX_FORWARD] = {[DOUBLE] = CUFFT_Z2Z, [SINGLE] = CUFFT_C2C},
        [COMPLEX_INVERSE] = {[DOUBLE] = CUFFT_Z2Z, [SINGLE] = CUFFT_C2C},
        [REAL_FORWARD] = {[DOUBLE] = CUFFT_D2Z, [SINGLE] = CUFFT_R2C},
        [REAL_INVERSE] = {[DOUBLE] = CUFFT_Z2D, [SINGLE] = CUFFT_C2R},
    };
    return types[shape->kind][shape->precision];
}

/* Whether one side of the transforms lies as cuFFT assumes when it is told no layout. */
static bool is_basic(const LocalShape *shape, const LocalLayout *side, bool is_real)
{
    const int last = shape->dimensions - 1;
    const int64_t half = shape->n[last] / 2 + 1;
    int64_t row = shape->n[last];
    if (shape->kind == REAL_FORWARD || shape->kind == REAL_INVERSE)
        row = !is_real ? half : shape->in_place ? 2 * half : row;
    int64_t whole = row;
    for (int axis = 0; axis < last; axis++)
        whole *= shape->n[axis];
    return side->stride == 1 && (last == 0 || side->pitch == row) &&
           (shape->count == 1 || side->distance == whole);
}

static Status create(LocalPlan *plan)
{
    const LocalShape *shape = &plan->shape;
    const int last = shape->dimensions - 1;
    long long n[3];
    long long in[3];
    long long out[3];
    for (int axis = 0; axis <= last; axis++)
        n[axis] = in[axis] = out[axis] = shape->n[axis];
    if (last > 0) {
        in[last] = shape->in.pitch;
        out[last] = shape->out.pitch;
    }
    const bool basic = is_basic(shape, &shape->in, shape->kind == REAL_FORWARD) &&
                       is_basic(shape, &shape->out, shape->kind == REAL_INVERSE);

    TRY(CUFFT(cufftCreate(&plan->cufft)));
    plan->has_cufft = true;
    TRY(CUFFT(cufftSetAutoAllocation(plan->cufft, 0)));
    /* cuFFT refuses a distance of zero, even with nothing to step to. */
    return CUFFT(cufftMakePlanMany64(
        plan->cufft, shape->dimensions, n, basic ? NULL : in, shape->in.stride,
        MAX(shape->in.distance, 1), basic ? NULL : out, shape->out.stride,
        MAX(shape->out.distance, 1), type_of(shape), shape->count, &plan->work_bytes));
}

static void destroy(LocalPlan *plan)
{
    if (plan->has_cufft)
        cufftDestroy(plan->cufft);
}

static Status run(const LocalPlan *plan, void *in, void *out, void *work)
{
    const TransformKind kind = plan->shape.kind;
    const bool forward = kind == COMPLEX_FORWARD || kind == REAL_FORWARD;
    TRY(CUFFT(cufftSetStream(plan->cufft, plan->device->stream)));
    if (plan->work_bytes > 0)
        TRY(CUFFT(cufftSetWorkArea(plan->cufft, work)));
    return CUFFT(cufftXtExec(plan->cufft, in, out, forward ? CUFFT_FORWARD : CUFFT_INVERSE));
}

const LocalOps cufft_ops = {.create = create, .destroy = destroy, .run = run};
