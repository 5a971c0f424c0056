#include "solver/periodic.h"

#include "flow/band_force.h"
#include "flow/prescribed.h"
#include "particles/particles.h"
#include "solver/periodic_columns.h"
#include "solver/shared.h"
#include "start/force.h"
#include "start/start.h"
#include "statistics/statistics.h"

#include <stdlib.h>

typedef struct {
    Solver solver;
    Flow *flow;
    Diagnostics diagnostics;
} Periodic;

static Flow *flow_of(const Solver *solver)
{
    return ((const Periodic *)solver)->flow;
}

static Diagnostics *diagnostics_of(const Solver *solver)
{
    return &((Periodic *)solver)->diagnostics;
}

static Bytes bytes(const Case *settings, DeviceKind device, int ranks)
{
    const Bytes flow = flow_bytes(&settings->flow, device, ranks);
    const Bytes particles = particles_bytes(settings, device, ranks);
    const Bytes statistics = settings->output.statistics_every == NEVER
                                 ? (Bytes){0}
                                 : statistics_bytes(&settings->flow, ranks);
    return (Bytes){flow.device + particles.device + statistics.device,
                   flow.host + particles.host + statistics.host};
}

static Status check_inputs(MPI_Comm comm, const Case *settings)
{
    TRY(force_check(comm, settings));
    return particles_check_inputs(comm, settings);
}

static Status check_start(MPI_Comm comm, const Case *settings)
{
    TRY(start_check(comm, settings));
    return particles_check_start(comm, settings);
}

static Status check(const Case *settings, Device *device)
{
    return flow_check_settings(&settings->flow, device);
}

static void list_statistics(const Case *settings, Sample *sample)
{
    statistics_list(&settings->flow, sample);
}

static Status create(const Solver *base, Report *report, Solver **solver)
{
    Flow *flow = NULL;
    TRY(flow_create(base->comm, base->device, &base->settings->flow, &flow));
    Periodic *periodic = malloc(sizeof *periodic);
    if (!periodic) {
        flow_destroy(flow);
        return FAIL(FAILED, "out of host memory");
    }
    *periodic = (Periodic){.solver = *base, .flow = flow, .diagnostics = diagnostics_new()};
    periodic->solver.now = &flow->now;
    periodic->solver.modes = &flow->modes;
    *solver = &periodic->solver;
    describe_choices(flow, base->log, report);
    warn_of_coarse_axis(&flow->modes, base->log);
    return particles_create(base->settings, flow, base->log, &periodic->solver.particles);
}

static void destroy(Solver *solver)
{
    particles_destroy(solver->particles);
    flow_destroy(flow_of(solver));
    free(solver);
}

static Status start(Solver *solver, Report *report)
{
    TRY(start_flow(&(Start){solver->settings, flow_of(solver), solver->log, report}));
    diagnostics_start(flow_of(solver), diagnostics_of(solver));
    return particles_start(solver->particles);
}

static Status resume(Solver *solver, Report *report)
{
    return start_force(&(Start){solver->settings, flow_of(solver), solver->log, report});
}

static Status step(Solver *solver, double until)
{
    TRY(diagnostics_step(solver->settings, flow_of(solver), solver->log,
                         particles_landing(solver->particles, until), diagnostics_of(solver)));
    return particles_release(solver->particles);
}

static Status measure_means(Solver *solver)
{
    return diagnostics_measure(flow_of(solver), solver->log, diagnostics_of(solver));
}

static void list_means(const Solver *solver, NamedMeans *means)
{
    diagnostics_list(solver->settings, flow_of(solver), diagnostics_of(solver), means);
}

static void end_row(Solver *solver)
{
    diagnostics_of(solver)->span = 0;
}

static Status measure_statistics(Solver *solver, const Sample *sample)
{
    return statistics_measure(flow_of(solver), &diagnostics_of(solver)->means, sample);
}

static Status each_group(Solver *solver, unsigned extras, GroupAction act, void *context)
{
    return each_field_group(flow_of(solver), extras, act, context);
}

static Status visit_fields(Solver *solver, const FieldGroup *group, Visitor visitor, void *context)
{
    return visit_group(flow_of(solver), group, visitor, context);
}

static Status set_fields(Solver *solver, FieldSource source)
{
    Flow *flow = flow_of(solver);
    TRY(flow_set_fields(flow, source));
    diagnostics_of(solver)->means_step = -1;
    diagnostics_of(solver)->ceilings = ceilings_unknown();
    const unsigned velocity = (1U << component_count(&flow->settings.physics)) - 1;
    if (flow->now.steps > 0 || !(source.fields & velocity))
        return OK;
    TRY(band_force_restart(flow));
    return particles_restart(solver->particles);
}

static Status set_force(Solver *solver, FieldSource source)
{
    return flow_set_added_force(flow_of(solver), source);
}

static void list_force(Flow *flow, CheckpointContents *contents)
{
    Force *force = &flow->force;
    if (flow->settings.forcing.kind == CONSTANT_ENERGY)
        contents_add_real(contents, "force/energy", &force->energy);
    if (flow->settings.forcing.kind == FILE_FORCE)
        contents_add_integer(contents, "force/fingerprint", &force->fingerprint);
    for (int axis = X; axis <= last_axis(&flow->settings.grid) && force->random; axis++)
        contents_add_modes(contents, file_path("force/%c", 'x' + axis).text,
                           modes_on_device(flow, &force->band.box, force->random), axis);
}

static void list_contents(Solver *solver, CheckpointContents *contents)
{
    Flow *flow = flow_of(solver);
    contents_begin(contents, &flow->modes, &flow->now);
    diagnostics_list_contents(flow, diagnostics_of(solver), contents);
    list_force(flow, contents);
    particles_list_contents(solver->particles, contents);
    list_state(flow, contents);
}

const SolverOps periodic_solver = {
    .bytes = bytes,
    .check = check,
    .list_statistics = list_statistics,
    .check_inputs = check_inputs,
    .check_start = check_start,
    .create = create,
    .destroy = destroy,
    .start = start,
    .resume = resume,
    .step = step,
    .measure_means = measure_means,
    .list_means = list_means,
    .end_row = end_row,
    .measure_statistics = measure_statistics,
    .each_field_group = each_group,
    .visit_fields = visit_fields,
    .set_fields = set_fields,
    .set_force = set_force,
    .list_contents = list_contents,
};
