#include "output/coarse_grid.h"

#include "base/ranks.h"

#include <stdlib.h>
#include <string.h>

struct CoarseGrid {
    const Solver *solver;
    Physics physics; /* the least that lets the pipeline visit MAX_VISITED fields */
    Modes modes;
    Pipeline *pipeline;
    Pool pool;
    char *fields; /* on the device: MAX_VISITED fields of modes */
    char *row;    /* on the host: one of their rows, on its way between ranks */
};

static PipelineSettings pipeline_settings(const FlowSettings *flow, const CoarseGrid *coarse)
{
    return (PipelineSettings){.grid = coarse->modes.grid,
                              .precision = flow->precision,
                              .exchange = flow->exchange,
                              .path = PATH_LIBRARY,
                              .physics = &coarse->physics};
}

static size_t row_bytes(const Modes *modes, Precision precision)
{
    return (size_t)modes->count[X] * modes->pitch * complex_bytes(precision);
}

static void lay_out(CoarseGrid *coarse, const FlowSettings *flow, const Grid *grid, int ranks,
                    int rank)
{
    coarse->physics = (Physics){.is_2d = grid->is_2d};
    coarse->physics.scalar_count = MAX_VISITED - field_count(&coarse->physics);
    coarse->modes = modes_of(grid, flow->precision, ranks, rank);
    const size_t bytes = row_bytes(&coarse->modes, flow->precision);
    coarse->fields = pool_take(&coarse->pool, bytes * coarse->modes.rows.count * MAX_VISITED);
    coarse->row = pool_take_host(&coarse->pool, bytes);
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

Status coarse_grid_create(const Solver *solver, const Grid *grid, CoarseGrid **created)
{
    CoarseGrid *coarse = *created = calloc(1, sizeof *coarse);
    if (!coarse)
        return agree(solver->comm, FAIL(FAILED, "out of host memory"));
    const FlowSettings *flow = &solver->settings->flow;
    coarse->solver = solver;
    coarse->pool.device = solver->device;
    lay_out(coarse, flow, grid, rank_count(solver->comm), rank_of(solver->comm));
    TRY(agree(solver->comm, coarse->pool.status));
    const PipelineSettings settings = pipeline_settings(flow, coarse);
    return pipeline_create(solver->comm, solver->device, &settings, &coarse->pipeline);
}

void coarse_grid_destroy(CoarseGrid *coarse)
{
    if (!coarse)
        return;
    pipeline_destroy(coarse->pipeline);
    pool_release(&coarse->pool);
    free(coarse);
}

/* Takes the modes of a row of the flow's that coarse row `row` retains. */
static Status fetch_row(const CoarseGrid *coarse, int row, const char *from)
{
    const Solver *solver = coarse->solver;
    const Modes *modes = &coarse->modes;
    const size_t value = complex_bytes(solver->settings->flow.precision);
    const size_t to_line = modes->pitch * value;
    const size_t from_line = solver->modes->pitch * value;
    const int cut = modes->cut[X];
    int places = modes->count[Z];
    while (!is_mode(modes, (Index){row - modes->rows.first, 0, places - 1}))
        places--;
    memset(coarse->row, 0, modes->count[X] * to_line);
    TRY(device_copy_rows(solver->device, coarse->row, to_line, from, from_line, places * value,
                         cut + 1));
    if (cut > 0)
        TRY(device_copy_rows(solver->device, coarse->row + (cut + 1) * to_line, to_line,
                             from + place_of(-cut, solver->modes->count[X]) * from_line, from_line,
                             places * value, cut));
    return device_wait(solver->device);
}

/* The two grids share their rows out differently. All ranks go through them in one order, and one
 * that has failed still sends, so none waits for ever. */
static Status move_row(const CoarseGrid *coarse, const char *fields, int field, int row)
{
    const Solver *solver = coarse->solver;
    const Modes *fine = solver->modes;
    const Modes *modes = &coarse->modes;
    const Precision precision = solver->settings->flow.precision;
    const Index to = {row - modes->rows.first, 0, 0};
    const Index from = place_of_mode(fine, 0, mode_number(modes, to, Y), 0);
    const int sender = (int)(fine->rows.first + from.i) / fine->slab_width;
    const int receiver = row / modes->slab_width;
    const int rank = rank_of(solver->comm);
    const size_t bytes = row_bytes(modes, precision);

    Status status = OK;
    if (rank == sender)
        status = fetch_row(
            coarse, row, fields + (field * fine->rows.count + from.i) * row_bytes(fine, precision));
    const int count = (int)(bytes / sizeof(double));
    if (rank == sender && rank != receiver)
        MPI_Send(coarse->row, count, MPI_DOUBLE, receiver, 0, solver->comm);
    if (rank != sender && rank == receiver)
        MPI_Recv(coarse->row, count, MPI_DOUBLE, sender, 0, solver->comm, MPI_STATUS_IGNORE);
    if (rank != receiver || status != OK)
        return status;
    return device_copy_now(solver->device,
                           coarse->fields + (field * modes->rows.count + to.i) * bytes, coarse->row,
                           bytes);
}

Status coarse_grid_visit(CoarseGrid *coarse, const FieldGroup *group, Visitor visitor,
                         void *context)
{
    Status status = OK;
    for (int field = 0; field < group->count; field++)
        for (int row = 0; row < coarse->modes.count[Y]; row++)
            if (move_row(coarse, group->modes, field, row) != OK)
                status = FAILED;
    TRY(agree(coarse->solver->comm, status));
    const Visit visit = {
        .from = coarse->fields, .from_count = group->count, .visitor = visitor, .context = context};
    return pipeline_visit(coarse->pipeline, &visit);
}
