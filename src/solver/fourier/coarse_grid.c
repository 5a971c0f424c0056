#include "solver/fourier/coarse_grid.h"

#include "platform/base/ranks.h"
#include "solver/fourier/coarse_grid_kernels.h"
#include "spectral/modes/box.h"
#include "spectral/pipeline/fused/sides.h"

#include <stdlib.h>
#include <string.h>

struct CoarseGrid {
    const Flow *flow;
    Modes modes;
    Pipeline *pipeline;
    Pool pool;
    void *fields;  /* on the device: MAX_LOOP_FIELDS fields of modes */
    void *row;     /* and one of their rows */
    void *message; /* the same on the host, on its way between ranks */
};

Grid compact_grid(const Grid *grid)
{
    const Modes modes = modes_of(grid, DOUBLE, 1, 0);
    Grid compact = *grid;
    for (int axis = X; axis <= Z && !grid->has_walls; axis++) {
        const int side = next_fast_side(2 * modes.cut[axis], 1);
        compact.n[axis] = side > 0 ? MIN(side, grid->n[axis]) : grid->n[axis];
    }
    return compact;
}

static PipelineSettings pipeline_settings(const FlowSettings *flow, const Grid *grid)
{
    PipelineSettings settings = {.grid = grid ? *grid : compact_grid(&flow->grid),
                                 .precision = flow->precision,
                                 .exchange = flow->exchange,
                                 .path = PATH_LIBRARY};
    if (!grid) {
        const Modes modes = modes_of(&flow->grid, flow->precision, 1, 0);
        memcpy(settings.cut, modes.cut, sizeof modes.cut);
        settings.grid.dealias = TWO_THIRDS; /* the whole box of modes, around a sphere too */
    }
    return settings;
}

static size_t row_bytes(const Modes *modes, Precision precision)
{
    return (size_t)modes->count[X] * modes->count[Z] * complex_bytes(precision);
}

static void lay_out(CoarseGrid *coarse, const PipelineSettings *settings, int ranks, int rank)
{
    coarse->modes = pipeline_modes_of(settings, ranks, rank);
    modes_pack(&coarse->modes, &coarse->pool);
    const size_t bytes = row_bytes(&coarse->modes, settings->precision);
    const size_t field = modes_per_field(&coarse->modes) * complex_bytes(settings->precision);
    coarse->fields = pool_take(&coarse->pool, MAX_LOOP_FIELDS * field);
    coarse->row = pool_take(&coarse->pool, bytes);
    coarse->message = pool_take_host(&coarse->pool, bytes);
}

Bytes coarse_grid_bytes(const FlowSettings *flow, const Grid *grid, DeviceKind device, int ranks)
{
    CoarseGrid coarse = {0};
    const PipelineSettings settings = pipeline_settings(flow, grid);
    lay_out(&coarse, &settings, ranks, 0);
    const Bytes pipeline = pipeline_bytes(&settings, device, ranks);
    return (Bytes){coarse.pool.bytes.device + pipeline.device,
                   coarse.pool.bytes.host + pipeline.host};
}

Status coarse_grid_create(const Flow *flow, const Grid *grid, CoarseGrid **created)
{
    CoarseGrid *coarse = *created = calloc(1, sizeof *coarse);
    if (!coarse)
        return agree(flow->comm, FAIL(FAILED, "out of host memory"));
    const PipelineSettings settings = pipeline_settings(&flow->settings, grid);
    coarse->flow = flow;
    coarse->pool.device = flow->device;
    lay_out(coarse, &settings, rank_count(flow->comm), rank_of(flow->comm));
    TRY(agree(flow->comm, coarse->pool.status));
    return pipeline_create(flow->comm, flow->device, &settings, &coarse->pipeline);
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

typedef enum { TO_COARSE, TO_FINE } Direction;

/* The two grids share their rows out differently. All ranks go through them in one order. */
static Status move_row(const CoarseGrid *coarse, Direction way, const void *fields, int field,
                       int row)
{
    const Flow *flow = coarse->flow;
    const Modes *fine = &flow->modes;
    const Modes *modes = &coarse->modes;
    const Index at = {row - modes->rows.first, 0, 0};
    const int owners[] = {(int)(fine->rows.first + place_in(fine, modes, at).i) / fine->slab_width,
                          row / modes->slab_width};
    const CoarseRow ends[] = {{*modes, (int)at.i, coarse->row, *fine, (void *)fields, field},
                              {*modes, (int)at.i, coarse->row, *modes, coarse->fields, field}};
    const int from = way == TO_FINE;
    const int sender = owners[from];
    const int receiver = owners[1 - from];
    const int rank = rank_of(flow->comm);
    if (rank != sender && rank != receiver)
        return OK;

    const Precision precision = flow->settings.precision;
    const Index places = {1, modes->count[X], modes->count[Z]};
    const Status taken =
        rank == sender ? take_coarse_row(flow->device, precision, places, &ends[from]) : OK;
    TRY(sender == receiver ? taken : pass_row(coarse, sender, receiver, taken));
    return rank == receiver ? put_coarse_row(flow->device, precision, places, &ends[1 - from]) : OK;
}

static Status move_fields(const CoarseGrid *coarse, Direction way, const void *fields, int count)
{
    Status status = OK;
    for (int field = 0; field < count; field++)
        for (int row = 0; row < coarse->modes.count[Y]; row++)
            if (move_row(coarse, way, fields, field, row) != OK)
                status = FAILED;
    return agree(coarse->flow->comm, status);
}

Status coarse_grid_read(CoarseGrid *coarse, PlaneCallback callback, void *context, void *modes)
{
    const PlaneLoop loop = {
        .to = coarse->fields, .to_count = 1, .callback = callback, .context = context};
    TRY(pipeline_each_plane(coarse->pipeline, &loop));
    return move_fields(coarse, TO_FINE, modes, 1);
}

Status coarse_grid_visit(CoarseGrid *coarse, const FieldGroup *group, PlaneCallback callback,
                         void *context)
{
    TRY(move_fields(coarse, TO_COARSE, group->modes, group->count));
    const PlaneLoop loop = {.from = coarse->fields,
                            .from_count = group->count,
                            .callback = callback,
                            .context = context};
    return pipeline_each_plane(coarse->pipeline, &loop);
}
