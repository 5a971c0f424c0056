#include "spectral/fft/local_ops.h"

#include <fftw3.h>

/* A shape as FFTW's guru interface takes it. */
typedef struct {
    int dimensions;
    fftw_iodim64 axes[3], batch;
    unsigned flags;
} Guru;

static Guru guru_of(const LocalShape *shape)
{
    Guru guru = {.dimensions = shape->dimensions,
                 .batch = {shape->count, shape->in.distance, shape->out.distance},
                 .flags = (shape->measured ? FFTW_MEASURE : FFTW_ESTIMATE) |
                          (shape->unaligned ? FFTW_UNALIGNED : 0)};
    const int last = shape->dimensions - 1;
    ptrdiff_t in = shape->in.stride;
    ptrdiff_t out = shape->out.stride;
    for (int axis = last; axis >= 0; axis--) {
        guru.axes[axis] = (fftw_iodim64){shape->n[axis], in, out};
        in *= axis == last ? shape->in.pitch : shape->n[axis];
        out *= axis == last ? shape->out.pitch : shape->n[axis];
    }
    return guru;
}

/* Enough for either side of the transforms. */
static size_t span_bytes(const LocalShape *shape, const Guru *guru)
{
    ptrdiff_t in = (guru->batch.n - 1) * guru->batch.is + 1;
    ptrdiff_t out = (guru->batch.n - 1) * guru->batch.os + 1;
    for (int axis = 0; axis < guru->dimensions; axis++) {
        in += (guru->axes[axis].n - 1) * guru->axes[axis].is;
        out += (guru->axes[axis].n - 1) * guru->axes[axis].os;
    }
    const size_t real = real_bytes(shape->precision);
    return MAX(in * real * (shape->kind == REAL_FORWARD ? 1 : 2),
               out * real * (shape->kind == REAL_INVERSE ? 1 : 2));
}

static void *plan_with(const LocalShape *shape, const Guru *g, void *in, void *out)
{
    const int d = g->dimensions;
    const int sign = shape->kind == COMPLEX_FORWARD ? FFTW_FORWARD : FFTW_BACKWARD;
    if (shape->precision == DOUBLE) {
        if (shape->kind == REAL_FORWARD)
            return fftw_plan_guru64_dft_r2c(d, g->axes, 1, &g->batch, in, out, g->flags);
        if (shape->kind == REAL_INVERSE)
            return fftw_plan_guru64_dft_c2r(d, g->axes, 1, &g->batch, in, out, g->flags);
        return fftw_plan_guru64_dft(d, g->axes, 1, &g->batch, in, out, sign, g->flags);
    }
    if (shape->kind == REAL_FORWARD)
        return fftwf_plan_guru64_dft_r2c(d, g->axes, 1, &g->batch, in, out, g->flags);
    if (shape->kind == REAL_INVERSE)
        return fftwf_plan_guru64_dft_c2r(d, g->axes, 1, &g->batch, in, out, g->flags);
    return fftwf_plan_guru64_dft(d, g->axes, 1, &g->batch, in, out, sign, g->flags);
}

static Status create(LocalPlan *plan)
{
    const LocalShape *shape = &plan->shape;
    const Guru guru = guru_of(shape);
    /* An estimating planner only looks at the addresses: are they aligned, and are they equal? */
    const size_t bytes = shape->measured ? span_bytes(shape, &guru) : 1;
    void *in = fftw_malloc(bytes);
    void *out = shape->in_place ? in : fftw_malloc(bytes);
    if (in && out)
        plan->fftw = plan_with(shape, &guru, in, out);
    /* A later estimate would reuse what was measured, and its bits would vary too. */
    if (shape->measured) {
        fftw_forget_wisdom();
        fftwf_forget_wisdom();
    }
    const Status status = !in || !out   ? FAIL(BAD_INPUT, "out of host memory for FFTW's planner")
                          : !plan->fftw ? FAIL(FAILED, "FFTW has no plan for this layout")
                                        : OK;
    if (out != in)
        fftw_free(out);
    fftw_free(in);
    return status;
}

static void destroy(LocalPlan *plan)
{
    if (plan->shape.precision == DOUBLE)
        fftw_destroy_plan(plan->fftw);
    else
        fftwf_destroy_plan(plan->fftw);
}

static Status run(const LocalPlan *plan, void *in, void *out, void *work)
{
    (void)work;
    const TransformKind kind = plan->shape.kind;
    if (plan->shape.precision == DOUBLE) {
        if (kind == REAL_FORWARD)
            fftw_execute_dft_r2c(plan->fftw, in, out);
        else if (kind == REAL_INVERSE)
            fftw_execute_dft_c2r(plan->fftw, in, out);
        else
            fftw_execute_dft(plan->fftw, in, out);
    } else {
        if (kind == REAL_FORWARD)
            fftwf_execute_dft_r2c(plan->fftw, in, out);
        else if (kind == REAL_INVERSE)
            fftwf_execute_dft_c2r(plan->fftw, in, out);
        else
            fftwf_execute_dft(plan->fftw, in, out);
    }
    return OK;
}

const LocalOps fftw_ops = {.create = create, .destroy = destroy, .run = run};
