#include "base/ranks.h"
#include "pipeline/fused.h"
#include "pipeline/library.h"
#include "pipeline/profile.h"
#include "pipeline/transpose.h"

#include <math.h>
#include <stdlib.h>

struct Pipeline {
    MPI_Comm comm;
    Setup setup;
    Pool pool;
    Transpose transpose;
    Library library;
    Fused fused;

    Path path;
    const Passes *passes; /* the path's, with its state and its batch */
    void *self;
    int batch_planes;

    double *cfl_rate;      /* on the device */
    double *cfl_rate_here; /* its copy on the host */
    bool seeks_cfl_rate;
    Stopwatch *stopwatch;
};

static Status choose_path(const Setup *setup, Path wanted, Path *path)
{
    const Status served = wanted == PATH_LIBRARY ? BAD_INPUT : fused_serves(setup);
    *path = served == OK ? PATH_FUSED : PATH_LIBRARY;
    return wanted == PATH_FUSED ? served : OK;
}

/* With no device in the setup, this only counts. */
static Status allocate(Pipeline *pipeline, int ranks, int rank)
{
    Setup *setup = &pipeline->setup;
    Pool *pool = &pipeline->pool;
    const bool is_fused = pipeline->path == PATH_FUSED;
    TRY(library_open(&pipeline->library, setup, is_fused, pool));
    transpose_allocate(&pipeline->transpose, setup, ranks, rank,
                       is_fused ? 1 : pipeline->library.batch_planes, pool);
    pipeline->cfl_rate = pool_take(pool, sizeof(double));
    pipeline->cfl_rate_here = pool_take_host(pool, sizeof(double));
    if (is_fused)
        TRY(fused_open(&pipeline->fused, setup, pipeline->transpose.chunk_planes, pool));
    pipeline->passes = is_fused ? &fused_passes : &library_passes;
    pipeline->self = is_fused ? (void *)&pipeline->fused : (void *)&pipeline->library;
    pipeline->batch_planes =
        is_fused ? pipeline->fused.batch_planes : pipeline->library.batch_planes;
    return pool->status;
}

static Setup setup_of(const PipelineSettings *settings, DeviceKind kind, int ranks, int rank)
{
    return (Setup){.kind = kind,
                   .precision = settings->precision,
                   .modes = modes_of(&settings->grid, settings->precision, ranks, rank),
                   .system = system_of(settings->physics, &settings->grid)};
}

Bytes pipeline_bytes(const PipelineSettings *settings, DeviceKind device, int ranks)
{
    Pipeline counter = {.setup = setup_of(settings, device, ranks, 0)};
    choose_path(&counter.setup, settings->path, &counter.path);
    allocate(&counter, ranks, 0);
    const Bytes exchange = exchange_bytes(device, settings->exchange, ranks);
    return (Bytes){counter.pool.bytes.device + exchange.device,
                   counter.pool.bytes.host + exchange.host};
}

Status pipeline_check(const PipelineSettings *settings, Device *device)
{
    Setup setup = setup_of(settings, device->kind, 1, 0);
    setup.device = device;
    Path path;
    return choose_path(&setup, settings->path, &path);
}

static Status build(Pipeline *pipeline, MPI_Comm comm, Device *device,
                    const PipelineSettings *settings)
{
    *pipeline =
        (Pipeline){.comm = comm,
                   .setup = setup_of(settings, device->kind, rank_count(comm), rank_of(comm)),
                   .pool = {.device = device}};
    pipeline->setup.device = device;
    pipeline->transpose.setup = &pipeline->setup;
    TRY(agree(comm, choose_path(&pipeline->setup, settings->path, &pipeline->path)));
    /* With unlike GPUs, all take the path that all can. */
    int path = pipeline->path;
    MPI_Allreduce(MPI_IN_PLACE, &path, 1, MPI_INT, MPI_MAX, comm);
    pipeline->path = path;
    TRY(agree(comm, allocate(pipeline, rank_count(comm), rank_of(comm))));
    return transpose_connect(&pipeline->transpose, comm, settings->exchange);
}

Status pipeline_create(MPI_Comm comm, Device *device, const PipelineSettings *settings,
                       Pipeline **pipeline)
{
    *pipeline = malloc(sizeof **pipeline);
    if (!*pipeline)
        return FAIL(FAILED, "out of host memory");
    const Status status = build(*pipeline, comm, device, settings);
    if (status != OK) {
        pipeline_destroy(*pipeline);
        *pipeline = NULL;
    }
    return status;
}

void pipeline_destroy(Pipeline *pipeline)
{
    if (!pipeline)
        return;
    transpose_close(&pipeline->transpose);
    library_close(&pipeline->library);
    pool_release(&pipeline->pool);
    free(pipeline);
}

/* A stage */

#define RUN_PASS(pipeline, pass, function, ...)                                                    \
    do {                                                                                           \
        TRY(stopwatch_start((pipeline)->stopwatch, pass));                                         \
        TRY((pipeline)->passes->function((pipeline)->self, __VA_ARGS__));                          \
        TRY(stopwatch_stop((pipeline)->stopwatch));                                                \
    } while (0)

static Status multiply_chunk(void *context, const Chunk *chunk)
{
    Pipeline *pipeline = context;
    double *cfl_rate = pipeline->seeks_cfl_rate ? pipeline->cfl_rate : NULL;
    for (int first = 0; first < chunk->planes.count; first += pipeline->batch_planes) {
        const int planes = MIN(pipeline->batch_planes, chunk->planes.count - first);
        const Rows in = rows_from(chunk->in, first);
        const Rows out = rows_from(chunk->out, first);
        RUN_PASS(pipeline, Y_INVERSE, y_inverse, &in, planes, pipeline->setup.system.field_count);
        RUN_PASS(pipeline, Z_PRODUCTS, z_products, planes, cfl_rate);
        RUN_PASS(pipeline, Y_FORWARD, y_forward, &out, planes);
    }
    return OK;
}

static Status collect_cfl_rate(Pipeline *pipeline, double *cfl_rate)
{
    const Device *device = pipeline->setup.device;
    TRY(device_copy_now(device, pipeline->cfl_rate_here, pipeline->cfl_rate, sizeof(double)));
    /* MPI's maximum may drop a NaN. */
    *cfl_rate = isnan(*pipeline->cfl_rate_here) ? INFINITY : *pipeline->cfl_rate_here;
    MPI_Allreduce(MPI_IN_PLACE, cfl_rate, 1, MPI_DOUBLE, MPI_MAX, pipeline->comm);
    return OK;
}

Status pipeline_products(Pipeline *pipeline, const void *state, double *cfl_rate)
{
    const System *system = &pipeline->setup.system;
    pipeline->seeks_cfl_rate = cfl_rate != NULL;
    if (cfl_rate)
        TRY(device_zero(pipeline->setup.device, pipeline->cfl_rate, sizeof(double)));
    RUN_PASS(pipeline, X_INVERSE, x_inverse, state, system->field_count);
    TRY(transpose_through(&pipeline->transpose, system->field_count, system->flux_count,
                          multiply_chunk, pipeline));
    return cfl_rate ? collect_cfl_rate(pipeline, cfl_rate) : OK;
}

Status pipeline_update(Pipeline *pipeline, const Stage *stage, void *state, void *rate)
{
    const Setup *setup = &pipeline->setup;
    for (int i = setup->system.equation_count - 1; i >= 0; i--) {
        const Update update = {.modes = setup->modes,
                               .equation = setup->system.equations[i],
                               .stage = *stage,
                               .flux_scale = forward_scale(&setup->modes.grid),
                               .state = state,
                               .rate = rate};
        RUN_PASS(pipeline, X_FORWARD, x_forward, &update);
    }
    return OK;
}

/* A visit */

typedef struct {
    Pipeline *pipeline;
    const Visit *visit;
} Visiting;

static Status visit_chunk(void *context, const Chunk *chunk)
{
    Pipeline *pipeline = ((Visiting *)context)->pipeline;
    const Visit *visit = ((Visiting *)context)->visit;
    Library *library = &pipeline->library;
    for (int number = 0; number * library->batch_planes < chunk->longest; number++) {
        const Batch batch = {.values = library->reals,
                             .field_stride = library->real_stride,
                             .planes = slab_piece(chunk->planes, library->batch_planes, number)};
        const Rows in = rows_from(chunk->in, batch.planes.first - chunk->planes.first);
        const Rows out = rows_from(chunk->out, batch.planes.first - chunk->planes.first);
        TRY(library_passes.y_inverse(library, &in, batch.planes.count, visit->from_count));
        TRY(library_to_physical(library, visit->from_count));
        TRY(agree(pipeline->comm, visit->visitor(visit->context, &batch)));
        TRY(library_from_physical(library, &out, batch.planes.count, visit->to_count));
    }
    return OK;
}

Status pipeline_visit(Pipeline *pipeline, const Visit *visit)
{
    TRY(library_passes.x_inverse(&pipeline->library, visit->from, visit->from_count));
    TRY(transpose_through(&pipeline->transpose, visit->from_count, visit->to_count, visit_chunk,
                          &(Visiting){pipeline, visit}));
    return library_to_modes(&pipeline->library, visit->to, visit->to_count);
}

Path pipeline_path(const Pipeline *pipeline)
{
    return pipeline->path;
}

ExchangeKind pipeline_exchange(const Pipeline *pipeline)
{
    return exchange_kind(pipeline->transpose.exchange);
}

/* profile.h */

void pipeline_time_passes(Pipeline *pipeline, Stopwatch *stopwatch)
{
    pipeline->stopwatch = stopwatch;
}

void pipeline_set_overlap(Pipeline *pipeline, bool overlaps)
{
    pipeline->transpose.overlaps = overlaps;
}

static Status skip_chunk(void *context, const Chunk *chunk)
{
    (void)context;
    (void)chunk;
    return OK;
}

Status pipeline_exchange_only(Pipeline *pipeline)
{
    const System *system = &pipeline->setup.system;
    return transpose_through(&pipeline->transpose, system->field_count, system->flux_count,
                             skip_chunk, NULL);
}

size_t pipeline_bytes_sent(const Pipeline *pipeline)
{
    return exchange_bytes_sent(pipeline->transpose.exchange);
}
