#include "spectral/pipeline/pipeline.h"

#include "platform/base/ranks.h"
#include "spectral/pipeline/plane_engine.h"
#include "spectral/pipeline/x_solver.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct Pipeline {
    MPI_Comm comm;
    Setup setup;
    Pool pool;
    Path path;
    char slow_reason[MESSAGE_SIZE];
    FusedKernels kernels;
    double shift[3]; /* of the stages to come */
    XSolver x_solver;
    PlaneEngine engine;
};

static Setup setup_of(const PipelineSettings *settings, DeviceKind kind, GpuModel gpu, int ranks,
                      int rank)
{
    return (Setup){.kind = kind,
                   .gpu = gpu,
                   .precision = settings->precision,
                   .shows_velocity = settings->shows_velocity,
                   .modes = modes_of(&settings->grid, settings->precision, ranks, rank),
                   .system = system_of(settings->physics, &settings->grid)};
}

/* With no device in the setup, this only counts. */
static Status allocate(Pipeline *pipeline, int ranks, int rank)
{
    Setup *setup = &pipeline->setup;
    Pool *pool = &pipeline->pool;
    const FusedKernels *kernels = pipeline->path == PATH_FUSED ? &pipeline->kernels : NULL;
    modes_pack(&setup->modes, pool);
    TRY(x_solver_open(&pipeline->x_solver, setup, kernels, pool));
    setup->x_inverse_spacing = pipeline->x_solver.cosine.inverse_spacing;
    TRY(plane_engine_open(&pipeline->engine, setup, kernels, ranks, rank, pool));
    setup->plan_work = pool_take(
        pool, MAX(pipeline->x_solver.unfused.work_bytes, pipeline->engine.unfused.work_bytes));
    return pool->status;
}

Bytes pipeline_bytes(const PipelineSettings *settings, DeviceKind device, int ranks)
{
    const GpuModel roomy = {.shared_bytes = SIZE_MAX};
    const int rank = fullest_rank(&settings->grid, ranks);
    Pipeline counter = {.setup = setup_of(settings, device, roomy, ranks, rank)};
    const bool is_fused = settings->path != PATH_LIBRARY && fused_serves(&counter.setup) == OK;
    counter.path = is_fused ? PATH_FUSED : PATH_LIBRARY;
    allocate(&counter, ranks, rank);
    const Bytes exchange = exchange_bytes(device, settings->exchange, ranks);
    return (Bytes){counter.pool.bytes.device + exchange.device,
                   counter.pool.bytes.host + exchange.host};
}

Status pipeline_can_fuse(const PipelineSettings *settings, GpuModel gpu)
{
    const Setup setup = setup_of(settings, GPU, gpu, 1, 0);
    return fused_serves(&setup);
}

int pipeline_programs(const PipelineSettings *settings, GpuModel gpu, Program *programs)
{
    _Static_assert((int)MAX_FUSED_KERNELS <= (int)MAX_PIPELINE_PROGRAMS, "raise the latter");
    const Setup setup = setup_of(settings, GPU, gpu, 1, 0);
    return fused_programs(&setup, programs);
}

Status pipeline_check(const PipelineSettings *settings, Device *device)
{
    const Setup setup = setup_of(settings, device->kind, device->model, 1, 0);
    if (settings->path != PATH_FUSED || fused_serves(&setup) == OK)
        return OK;
    return FAIL(BAD_INPUT, "pipeline: fused %s", failure_message());
}

/* With unlike GPUs, all take the path that all can. */
static void choose_path(Pipeline *pipeline, Path wanted)
{
    pipeline->path = PATH_LIBRARY;
    if (wanted == PATH_LIBRARY || pipeline->setup.kind == CPU)
        return;
    if (agree(pipeline->comm, fused_serves(&pipeline->setup)) == OK)
        pipeline->path = PATH_FUSED;
    else
        snprintf(pipeline->slow_reason, sizeof pipeline->slow_reason, "%s", failure_message());
}

static Status build(Pipeline *pipeline, MPI_Comm comm, Device *device,
                    const PipelineSettings *settings)
{
    const int ranks = rank_count(comm);
    *pipeline =
        (Pipeline){.comm = comm,
                   .setup = setup_of(settings, device->kind, device->model, ranks, rank_of(comm)),
                   .pool = {.device = device}};
    pipeline->setup.device = device;
    TRY(agree(comm, pipeline_check(settings, device)));
    choose_path(pipeline, settings->path);
    TRY(agree(comm, allocate(pipeline, ranks, rank_of(comm))));
    if (pipeline->path == PATH_FUSED)
        TRY(fused_kernels_load(comm, &pipeline->setup, &pipeline->kernels));
    return plane_engine_connect(&pipeline->engine, comm, settings->exchange);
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
    plane_engine_close(&pipeline->engine);
    x_solver_close(&pipeline->x_solver);
    pool_release(&pipeline->pool);
    fused_kernels_unload(&pipeline->kernels);
    free(pipeline);
}

void pipeline_set_shift(Pipeline *pipeline, const double cells[3])
{
    memcpy(pipeline->shift, cells, sizeof pipeline->shift);
}

static Status shift_evenly(Pipeline *pipeline, double cells)
{
    return x_solver_shift(&pipeline->x_solver, (double[]){cells, cells, cells},
                          &pipeline->setup.phases);
}

Status pipeline_products(Pipeline *pipeline, const void *state, double *cfl_rate)
{
    TRY(x_solver_shift(&pipeline->x_solver, pipeline->shift, &pipeline->setup.phases));
    TRY(x_solver_inputs(&pipeline->x_solver, state));
    return plane_engine_multiply(&pipeline->engine, &pipeline->setup.system, cfl_rate);
}

void pipeline_show_velocity(Pipeline *pipeline, PlaneCallback callback, void *context)
{
    pipeline->engine.viewer = (Viewer){callback, context};
}

Status pipeline_update(Pipeline *pipeline, const Stage *stage, void *state, void *rate)
{
    return x_solver_update(&pipeline->x_solver, stage, state, rate);
}

Status pipeline_terms(Pipeline *pipeline, void *terms)
{
    TIMED_PASS(&pipeline->setup, X_FORWARD,
               x_solver_to_modes(&pipeline->x_solver, terms, pipeline->setup.system.term_count));
    return OK;
}

Status pipeline_columns(Pipeline *pipeline, const void *fields, int count, Columns *columns)
{
    *columns = pipeline->setup.columns;
    return x_solver_to_columns(&pipeline->x_solver, fields, count);
}

Status pipeline_subgrid_dissipation(Pipeline *pipeline, double dissipation[MAX_FIELDS])
{
    const System *system = &pipeline->setup.system;
    for (int field = 0; field < MAX_FIELDS; field++)
        dissipation[field] = 0;
    for (int i = 0; i < system->equation_count; i++) {
        const Equation *equation = &system->equations[i];
        if (equation->subgrid_term > 0)
            TRY(x_solver_mean(&pipeline->x_solver, equation->subgrid_term,
                              &dissipation[equation->field]));
    }
    MPI_Allreduce(MPI_IN_PLACE, dissipation, MAX_FIELDS, MPI_DOUBLE, MPI_SUM, pipeline->comm);
    return OK;
}

/* Without `has_lorentz`, the magnetic field counts as zero. */
static Status advect(Pipeline *pipeline, void *state, void *rate, bool has_lorentz)
{
    const Setup *setup = &pipeline->setup;
    System resolved = setup->system;
    for (int i = 0; i < resolved.group_count; i++)
        resolved.groups[i].mixing_length_squared = 0;
    const Equation *induction = &resolved.equations[1];
    const int grids = alias_free_grids(&setup->modes.grid);
    for (int i = 0; i < grids; i++) {
        TRY(shift_evenly(pipeline, (double)i / grids));
        TRY(x_solver_inputs(&pipeline->x_solver, state));
        if (!has_lorentz && resolved.equation_count > 1 && induction->law == INDUCTION)
            TRY(device_zero(setup->device, column_plane(&setup->columns, induction->field, 0),
                            induction->field_count * setup->columns.field_stride));
        TRY(plane_engine_multiply(&pipeline->engine, &resolved, NULL));
        const Stage stage = {.weight = 1.0 / grids, .rate_is_zero = i == 0, .advection_only = true};
        TRY(x_solver_update(&pipeline->x_solver, &stage, state, rate));
    }
    return OK;
}

Status pipeline_advection(Pipeline *pipeline, void *state, void *rate)
{
    return advect(pipeline, state, rate, true);
}

Status pipeline_self_advection(Pipeline *pipeline, void *state, void *rate)
{
    return advect(pipeline, state, rate, false);
}

Status pipeline_each_plane(Pipeline *pipeline, const PlaneLoop *loop)
{
    TRY(shift_evenly(pipeline, loop->shift));
    TRY(x_solver_to_columns(&pipeline->x_solver, loop->from, loop->from_count));
    TRY(plane_engine_each_plane(&pipeline->engine, loop));
    return x_solver_to_modes(&pipeline->x_solver, loop->to, loop->to_count);
}

Path pipeline_path(const Pipeline *pipeline)
{
    return pipeline->path;
}

ExchangeKind pipeline_exchange(const Pipeline *pipeline)
{
    return exchange_kind(pipeline->engine.transpose.exchange);
}

const char *pipeline_slow_reason(const Pipeline *pipeline)
{
    return *pipeline->slow_reason ? pipeline->slow_reason : NULL;
}

void pipeline_time_passes(Pipeline *pipeline, Stopwatch *stopwatch)
{
    pipeline->setup.stopwatch = stopwatch;
}

void pipeline_set_overlap(Pipeline *pipeline, bool overlaps)
{
    pipeline->engine.transpose.overlaps = overlaps;
}

Status pipeline_exchange_only(Pipeline *pipeline)
{
    return plane_engine_exchange(&pipeline->engine);
}

size_t pipeline_bytes_sent(const Pipeline *pipeline)
{
    return exchange_bytes_sent(pipeline->engine.transpose.exchange);
}
