#include "run/output/coarse_grid.h"

#include "platform/base/ranks.h"
#include "run/output/coarse_grid_kernels.h"
#include "spectral/modes/box.h"

#include <stdlib.h>

struct CoarseGrid {
    const Flow *flow;
    Modes modes;
    Pipeline *pipeline;
    Pool pool;
    void *fields;  /* on the device: MAX_LOOP_FIELDS fields of modes */
    void *row;     /* and one of their rows */
    void *message; /* the same on the host, on its way between ranks */
};

static PipelineSettings pipeline_settings(const FlowSettings *flow, const CoarseGrid *coarse)
{
    return (PipelineSettings){.grid = coarse->modes.grid,
                              .precision = flow->precision,
                              .exchange = flow->exchange,
                              .path = PATH_LIBRARY};
}

static size_t row_bytes(const Modes *modes, Precision precision)
{
    return (size_t)modes->count[X] * modes->count[Z] * complex_bytes(precision);
}

static void lay_out(CoarseGrid *coarse, const FlowSettings *flow, const Grid *grid, int ranks,
                    int rank)
{
    coarse->modes = modes_of(grid, flow->precision, ranks, rank);
    modes_pack(&coarse->modes, &coarse->pool);
    const size_t bytes = row_bytes(&coarse->modes, flow->precision);
    const size_t field = modes_per_field(&coarse->modes) * complex_bytes(flow->precision);
    coarse->fields = pool_take(&coarse->pool, MAX_LOOP_FIELDS * field);
    coarse->row = pool_take(&coarse->pool, bytes);
    coarse->message = pool_take_host(&coarse->pool, bytes);
}

Bytes coarse_grid_bytes(const FlowSettings *flow, const Grid *grid, DeviceKind device, int ranks)
{
    CoarseGrid coarse = {0};
    lay_out(&coarse, flow, grid, ranks, 0);
    const PipelineSettings settings = pipeline_settings(flow, &coarse);
    const Bytes pipeline = pipeline_bytes(&settings, device, ranks);
    return (Bytes){coarse.pool.bytes.device + pipeline.device,
                   coarse.pool.bytes.host + pipeline.host};
}

Status coarse_grid_create(const Flow *flow, const Grid *grid, CoarseGrid **created)
{
    CoarseGrid *coarse = *created = calloc(1, sizeof *coarse);
    if (!coarse)
        return agree(flow->comm, FAIL(FAILED, "out of host memory"));
    const FlowSettings *settings = &flow->settings;
    coarse->flow = flow;
    coarse->pool.device = flow->device;
    lay_out(coarse, settings, grid, rank_count(flow->comm), rank_of(flow->comm));
    TRY(agree(flow->comm, coarse->pool.status));
    const PipelineSettings shape = pipeline_settings(settings, coarse);
    return pipeline_create(flow->comm, flow->device, &shape, &coarse->pipeline);
}

void coarse_grid_destroy(CoarseGrid *coarse)
{
    if (!coarse)
        return;
    pipeline_destroy(coarse->pipeline);
    pool_release(&coarse->pool);
    free(coarse);
}

/* A sender that has failed still sends, so no rank waits for ever. */
static Status pass_row(const CoarseGrid *coarse, int sender, int receiver, Status status)
{
    const Flow *flow = coarse->flow;
    const size_t bytes = row_bytes(&coarse->modes, flow->settings.precision);
    const int count = (int)(bytes / sizeof(float));
    if (rank_of(flow->comm) == receiver) {
        MPI_Recv(coarse->message, count, MPI_FLOAT, sender, 0, flow->comm, MPI_STATUS_IGNORE);
        return device_copy_now(flow->device, coarse->row, coarse->message, bytes);
    }
    if (status == OK)
        status = device_copy_now(flow->device, coarse->message, coarse->row, bytes);
    MPI_Send(coarse->message, count, MPI_FLOAT, receiver, 0, flow->comm);
    return status;
}

/* The two grids share their rows out differently. All ranks go through them in one order. */
static Status move_row(const CoarseGrid *coarse, const void *fields, int field, int row)
{
    const Flow *flow = coarse->flow;
    const Modes *fine = &flow->modes;
    const Modes *modes = &coarse->modes;
    const Index to = {row - modes->rows.first, 0, 0};
    const int sender = (int)(fine->rows.first + place_in(fine, modes, to).i) / fine->slab_width;
    const int receiver = row / modes->slab_width;
    const int rank = rank_of(flow->comm);
    if (rank != sender && rank != receiver)
        return OK;

    const Index places = {1, modes->count[X], modes->count[Z]};
    const CoarseRow out = {*modes, (int)to.i, coarse->row, *fine, (void *)fields, field};
    const CoarseRow in = {*modes, (int)to.i, coarse->row, *modes, coarse->fields, field};
    const Status taken =
        rank == sender ? take_coarse_row(flow->device, flow->settings.precision, places, &out) : OK;
    TRY(sender == receiver ? taken : pass_row(coarse, sender, receiver, taken));
    return rank == receiver ? put_coarse_row(flow->device, flow->settings.precision, places, &in)
                            : OK;
}

Status coarse_grid_visit(CoarseGrid *coarse, const FieldGroup *group, PlaneCallback callback,
                         void *context)
{
    Status status = OK;
    for (int field = 0; field < group->count; field++)
        for (int row = 0; row < coarse->modes.count[Y]; row++)
            if (move_row(coarse, group->modes, field, row) != OK)
                status = FAILED;
    TRY(agree(coarse->flow->comm, status));
    const PlaneLoop loop = {.from = coarse->fields,
                            .from_count = group->count,
                            .callback = callback,
                            .context = context};
    return pipeline_each_plane(coarse->pipeline, &loop);
}
