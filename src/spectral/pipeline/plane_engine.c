#include "spectral/pipeline/plane_engine.h"

#include "platform/base/ranks.h"

static void take_velocity(PlaneEngine *engine, Pool *pool)
{
    const Grid *grid = &engine->setup->modes.grid;
    const int64_t points = (int64_t)engine->batch_planes * grid->n[Y] * grid->n[Z];
    engine->velocity.field_stride = points;
    engine->velocity.values =
        pool_take(pool, points * (last_axis(grid) + 1) * real_bytes(engine->setup->precision));
}

Status plane_engine_open(PlaneEngine *engine, Setup *setup, const FusedKernels *kernels, int ranks,
                         int rank, Pool *pool)
{
    *engine = (PlaneEngine){.setup = setup, .transpose = {.setup = setup}};
    TRY(unfused_planes_open(&engine->unfused, setup, kernels != NULL, pool));
    transpose_allocate(&engine->transpose, setup, ranks, rank,
                       kernels ? 1 : engine->unfused.batch_planes, pool);
    engine->cfl_rate = pool_take(pool, sizeof(double));
    engine->cfl_rate_here = pool_take_host(pool, sizeof(double));
    if (kernels)
        TRY(fused_planes_open(&engine->fused, setup, kernels, engine->transpose.chunk_planes,
                              pool));
    engine->passes = kernels ? &fused_plane_passes : &unfused_plane_passes;
    engine->self = kernels ? (void *)&engine->fused : (void *)&engine->unfused;
    engine->batch_planes = kernels ? engine->fused.batch_planes : engine->unfused.batch_planes;
    if (setup->shows_velocity)
        take_velocity(engine, pool);
    return pool->status;
}

void plane_engine_close(PlaneEngine *engine)
{
    if (!engine->setup)
        return;
    transpose_close(&engine->transpose);
    unfused_planes_close(&engine->unfused);
}

Status plane_engine_connect(PlaneEngine *engine, MPI_Comm comm, ExchangeKind exchange)
{
    engine->comm = comm;
    return transpose_connect(&engine->transpose, comm, exchange);
}

typedef struct {
    const PlaneEngine *engine;
    const System *system;
    double *cfl_rate; /* on the device, or NULL */
    Viewer viewer;
} Multiplication;

static Status multiply_chunk(void *context, const Chunk *chunk)
{
    const Multiplication *work = context;
    const PlaneEngine *engine = work->engine;
    const PlanePasses *passes = engine->passes;
    for (int first = 0; first < chunk->planes.count; first += engine->batch_planes) {
        const int planes = MIN(engine->batch_planes, chunk->planes.count - first);
        const Rows in = rows_from(chunk->in, first);
        const Rows out = rows_from(chunk->out, first);
        const Batch velocity = {engine->velocity.values,
                                engine->velocity.field_stride,
                                {chunk->planes.first + first, planes}};
        const double *spacings = engine->setup->x_inverse_spacing;
        const CflSearch cfl = {work->cfl_rate, spacings ? spacings + velocity.planes.first : NULL};
        TIMED_PASS(engine->setup, Y_INVERSE,
                   passes->y_inverse(engine->self, &in, planes, work->system->input_count));
        TIMED_PASS(engine->setup, Z_PRODUCTS,
                   passes->z_products(engine->self, work->system, planes, cfl,
                                      work->viewer.callback ? &velocity : NULL));
        if (work->viewer.callback)
            TRY(work->viewer.callback(work->viewer.context, &velocity));
        TIMED_PASS(engine->setup, Y_FORWARD, passes->y_forward(engine->self, &out, planes));
    }
    return OK;
}

Status plane_engine_multiply(PlaneEngine *engine, const System *system, double *cfl_rate)
{
    const Device *device = engine->setup->device;
    Multiplication work = {engine, system, cfl_rate ? engine->cfl_rate : NULL, engine->viewer};
    engine->viewer = (Viewer){0};
    if (cfl_rate)
        TRY(device_zero(device, engine->cfl_rate, sizeof(double)));
    TRY(transpose_through(&engine->transpose, system->input_count, system->term_count,
                          multiply_chunk, &work));
    if (!cfl_rate)
        return OK;
    TRY(device_copy_now(device, engine->cfl_rate_here, engine->cfl_rate, sizeof(double)));
    /* MPI's maximum may drop a NaN. */
    *cfl_rate = isnan(*engine->cfl_rate_here) ? INFINITY : *engine->cfl_rate_here;
    MPI_Allreduce(MPI_IN_PLACE, cfl_rate, 1, MPI_DOUBLE, MPI_MAX, engine->comm);
    return OK;
}

typedef struct {
    PlaneEngine *engine;
    const PlaneLoop *loop;
} Looping;

static Status loop_chunk(void *context, const Chunk *chunk)
{
    PlaneEngine *engine = ((Looping *)context)->engine;
    const PlaneLoop *loop = ((Looping *)context)->loop;
    UnfusedPlanes *unfused = &engine->unfused;
    for (int number = 0; number * unfused->batch_planes < chunk->longest; number++) {
        const Batch batch = {.values = unfused->reals,
                             .field_stride = unfused->real_stride,
                             .planes = slab_piece(chunk->planes, unfused->batch_planes, number)};
        const Rows in = rows_from(chunk->in, batch.planes.first - chunk->planes.first);
        const Rows out = rows_from(chunk->out, batch.planes.first - chunk->planes.first);
        TRY(unfused_to_physical(unfused, &in, batch.planes.count, loop->from_count));
        TRY(agree(engine->comm, loop->callback(loop->context, &batch)));
        TRY(unfused_from_physical(unfused, &out, batch.planes.count, loop->to_count));
    }
    return OK;
}

Status plane_engine_each_plane(PlaneEngine *engine, const PlaneLoop *loop)
{
    return transpose_through(&engine->transpose, loop->from_count, loop->to_count, loop_chunk,
                             &(Looping){engine, loop});
}

static Status skip_chunk(void *context, const Chunk *chunk)
{
    (void)context;
    (void)chunk;
    return OK;
}

Status plane_engine_exchange(PlaneEngine *engine)
{
    const System *system = &engine->setup->system;
    return transpose_through(&engine->transpose, system->input_count, system->term_count,
                             skip_chunk, NULL);
}
