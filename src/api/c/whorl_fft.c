/* The public face of transform.h, which checks what callers give it. */
#include "api/c/whorl_fft.h"

#include "platform/base/gate.h"
#include "platform/base/ranks.h"
#include "spectral/fft/transform.h"

#include <stdlib.h>
#include <string.h>

#define SAME(a, b) ((int)(a) == (int)(b))
_Static_assert(SAME(WHORL_FFT_FAILED, FAILED) && SAME(WHORL_FFT_BAD_INPUT, BAD_INPUT) &&
                   SAME(WHORL_FFT_SINGLE, SINGLE) && SAME(WHORL_FFT_GPU, GPU) &&
                   SAME(WHORL_FFT_DIRECT, EXCHANGE_DIRECT) &&
                   SAME(WHORL_FFT_STAGED, EXCHANGE_STAGED) && SAME(WHORL_FFT_NCCL, EXCHANGE_NCCL),
               "the public names are cast to the inner ones");

enum { ALIGNMENT = 16 };

struct WhorlFft {
    MPI_Comm comm;
    Device opened;
    Device device; /* the same, but on the caller's stream */
    Layout layout;
    Exchange *exchange;
    Transform *transform;
};

const char *whorl_fft_message(void)
{
    return failure_message();
}

static Status check_range(const char *name, int value, int least, int most)
{
    if (value >= least && value <= most)
        return OK;
    return FAIL(BAD_INPUT, "%s is %d, but must be from %d to %d", name, value, least, most);
}

static Status shape_of(const WhorlFftOptions *options, TransformShape *shape)
{
    if (!options)
        return FAIL(BAD_INPUT, "the options are NULL");
    TRY(check_range("n[0]", options->n[X], 1, MAX_SIDE));
    TRY(check_range("n[1]", options->n[Y], 1, MAX_SIDE));
    TRY(check_range("n[2]", options->n[Z], 1, MAX_SIDE));
    TRY(check_range("values", (int)options->values, 0, WHORL_FFT_REAL));
    TRY(check_range("precision", (int)options->precision, 0, WHORL_FFT_SINGLE));
    TRY(check_range("device", (int)options->device, 0, WHORL_FFT_GPU));
    TRY(check_range("exchange", (int)options->exchange, 0, WHORL_FFT_NCCL));
    TRY(check_range("chunk_planes", options->chunk_planes, 0, MAX_SIDE));
    *shape = (TransformShape){.grid.n = {options->n[X], options->n[Y], options->n[Z]},
                              .precision = (Precision)options->precision,
                              .real = options->values == WHORL_FFT_REAL,
                              .unscaled_inverse = options->unscaled_inverse != 0,
                              .chunk_planes = options->chunk_planes};
    return OK;
}

static Status find_layout(const WhorlFftOptions *options, int ranks, int rank, WhorlFftLayout *out)
{
    TransformShape shape;
    TRY(shape_of(options, &shape));
    TRY(check_range("ranks", ranks, 1, INT32_MAX));
    TRY(check_range("rank", rank, 0, ranks - 1));
    if (!out)
        return FAIL(BAD_INPUT, "the layout is NULL");
    const DeviceKind device = (DeviceKind)options->device;
    const Layout layout = transform_layout(&shape, ranks, rank);
    *out = (WhorlFftLayout){
        .x_first = layout.x.first,
        .x_count = layout.x.count,
        .y_first = layout.y.first,
        .y_count = layout.y.count,
        .field_row = shape.real ? 2 * layout.row : layout.row,
        .spectrum_row = layout.row,
        .field_bytes = MAX(layout.field_bytes, ALIGNMENT),
        .spectrum_bytes = MAX(layout.spectrum_bytes, ALIGNMENT),
        .plan_device_bytes = transform_bytes(&shape, device, ranks).device,
        .plan_host_bytes = exchange_bytes(device, (ExchangeKind)options->exchange, ranks).host};
    return OK;
}

WhorlFftStatus whorl_fft_layout(const WhorlFftOptions *options, int ranks, int rank,
                                WhorlFftLayout *layout)
{
    GATE(NULL);
    return (WhorlFftStatus)find_layout(options, ranks, rank, layout);
}

static Status check_alike(MPI_Comm comm, const WhorlFftOptions *options)
{
    enum { SHARED_BYTES = offsetof(WhorlFftOptions, chunk_planes) + sizeof(int) };
    char first[SHARED_BYTES];
    memcpy(first, options, sizeof first);
    MPI_Bcast(first, sizeof first, MPI_BYTE, 0, comm);
    if (memcmp(first, options, sizeof first) == 0)
        return OK;
    return FAIL(BAD_INPUT, "the options on rank %d differ from those on rank 0", rank_of(comm));
}

static Status prepare(WhorlFft *plan, const WhorlFftOptions *options)
{
    MPI_Comm comm = plan->comm;
    TransformShape shape = {0};
    TRY(agree(comm, shape_of(options, &shape)));
    TRY(agree(comm, check_alike(comm, options)));
    TRY(agree(comm, device_open((DeviceKind)options->device, &plan->opened)));
    plan->device = plan->opened;
    plan->device.stream = options->stream;
    plan->layout = transform_layout(&shape, rank_count(comm), rank_of(comm));
    TRY(exchange_create(comm, &plan->device, (ExchangeKind)options->exchange, &plan->exchange));
    return transform_create(comm, &plan->device, plan->exchange, &shape, &plan->transform);
}

static Status create(MPI_Comm comm, const WhorlFftOptions *options, WhorlFft **plan)
{
    TRY(check_communicator(comm));
    WhorlFft *made = calloc(1, sizeof *made);
    Status status = agree(comm, made ? OK : FAIL(FAILED, "out of host memory"));
    if (!made || status != OK) {
        free(made);
        return status;
    }
    MPI_Comm_dup(comm, &made->comm);
    status = prepare(made, options);
    if (status == OK)
        *plan = made;
    else
        whorl_fft_destroy(made);
    return status;
}

WhorlFftStatus whorl_fft_create(MPI_Comm comm, const WhorlFftOptions *options, WhorlFft **plan)
{
    GATE(NULL);
    if (!plan)
        return FAIL(WHORL_FFT_BAD_INPUT, "the place for the plan is NULL");
    *plan = NULL;
    return (WhorlFftStatus)create(comm, options, plan);
}

WhorlFftStatus whorl_fft_create_fortran(MPI_Fint comm, const WhorlFftOptions *options,
                                        WhorlFft **plan)
{
    GATE(NULL);
    return whorl_fft_create(mpi_is_running() ? MPI_Comm_f2c(comm) : MPI_COMM_NULL, options, plan);
}

void whorl_fft_destroy(WhorlFft *plan)
{
    if (!plan)
        return;
    GATE(&plan->opened);
    if (plan->transform)
        device_wait(&plan->device);
    transform_destroy(plan->transform);
    exchange_destroy(plan->exchange);
    device_close(&plan->opened);
    MPI_Comm_free(&plan->comm);
    free(plan);
}

WhorlFftExchange whorl_fft_exchange(const WhorlFft *plan)
{
    return (WhorlFftExchange)exchange_kind(plan->exchange);
}

static Status check_own_arrays(const WhorlFft *plan, uintptr_t field, uintptr_t spectrum)
{
    if (!field || !spectrum)
        return FAIL(BAD_INPUT, "the %s is NULL", field ? "spectrum" : "field");
    if (field % ALIGNMENT != 0 || spectrum % ALIGNMENT != 0)
        return FAIL(BAD_INPUT, "the arrays must be aligned to %d bytes", ALIGNMENT);
    const bool in_place = field == spectrum && rank_count(plan->comm) == 1;
    if (!in_place && field < spectrum + plan->layout.spectrum_bytes &&
        spectrum < field + plan->layout.field_bytes)
        return FAIL(BAD_INPUT, "the field and the spectrum overlap");
    return OK;
}

static Status check_arrays(const WhorlFft *plan, const void *field, const void *spectrum)
{
    if (!plan)
        return FAIL(BAD_INPUT, "the plan is NULL");
    return agree(plan->comm, check_own_arrays(plan, (uintptr_t)field, (uintptr_t)spectrum));
}

WhorlFftStatus whorl_fft_forward(WhorlFft *plan, void *field, void *spectrum)
{
    GATE(plan ? &plan->opened : NULL);
    const Status status = check_arrays(plan, field, spectrum);
    return (WhorlFftStatus)(status == OK ? transform_forward(plan->transform, field, spectrum)
                                         : status);
}

WhorlFftStatus whorl_fft_inverse(WhorlFft *plan, void *spectrum, void *field)
{
    GATE(plan ? &plan->opened : NULL);
    const Status status = check_arrays(plan, field, spectrum);
    return (WhorlFftStatus)(status == OK ? transform_inverse(plan->transform, spectrum, field)
                                         : status);
}
