#include "solver/walls.h"

#include "solver/shared.h"
#include "solver/walls_columns.h"
#include "start/force.h"
#include "start/start.h"
#include "start/walls.h"
#include "walls/growth.h"
#include "walls/profiles.h"
#include "walls/resolution.h"
#include "walls/start.h"
#include "walls/step.h"

#include <stdlib.h>

typedef struct {
    Solver solver;
    WallFlow walls;
    WallMeans means;
    int64_t means_step; /* the step after which they were measured, or -1 */
    ResolutionWatch resolution;
    WallCeilings bounds;
    Budget budget;
    int64_t mark; /* tells a checkpoint from a periodic flow's */
} Walled;

static Walled *walled(const Solver *solver)
{
    return (Walled *)solver;
}

static Flow *flow_of(const Solver *solver)
{
    return walled(solver)->walls.flow;
}

static Bytes bytes(const Case *settings, DeviceKind device, int ranks)
{
    return walls_bytes(&settings->flow, device, ranks);
}

static Status check(const Case *settings, Device *device)
{
    return flow_check_settings(&settings->flow, device);
}

static void list_statistics(const Case *settings, Sample *sample)
{
    profiles_list(&settings->flow, sample);
}

static void destroy(Solver *solver)
{
    walls_close(&walled(solver)->walls);
    free(solver);
}

static Status create(const Solver *base, Report *report, Solver **solver)
{
    Walled *self = malloc(sizeof *self);
    if (!self)
        return FAIL(FAILED, "out of host memory");
    *self =
        (Walled){.solver = *base, .means_step = -1, .bounds = wall_ceilings_unknown(), .mark = 1};
    const Status status = walls_open(base->comm, base->device, &base->settings->flow, &self->walls);
    if (status != OK) {
        destroy(&self->solver);
        return status;
    }
    self->solver.now = &self->walls.flow->now;
    self->solver.modes = &self->walls.flow->modes;
    *solver = &self->solver;
    describe_choices(self->walls.flow, base->log, report);
    return OK;
}

static Start start_of(const Solver *solver, Report *report)
{
    return (Start){.settings = solver->settings,
                   .flow = flow_of(solver),
                   .log = solver->log,
                   .report = report};
}

static Status start(Solver *solver, Report *report)
{
    const Start context = start_of(solver, report);
    return start_walls(&context, &walled(solver)->walls);
}

static Status resume(Solver *solver, Report *report)
{
    const Start context = start_of(solver, report);
    return start_wall_force(&context, &walled(solver)->walls);
}

static Status measure_means(Solver *solver)
{
    Walled *self = walled(solver);
    const Flow *flow = flow_of(solver);
    if (self->means_step == flow->now.steps)
        return OK;
    TRY(walls_means(&self->walls, &self->means));
    for (int field = 0; field < MAX_FIELDS; field++)
        if (!isfinite(self->means.accounts[field].dissipation))
            return fail_as_not_finite(flow);
    TRY(wall_ceilings_renew(&self->bounds, flow, &self->means));
    warn_of_wall_resolution(flow, &self->means, solver->log, &self->resolution);
    self->means_step = flow->now.steps;
    return OK;
}

static Status step(Solver *solver, double until)
{
    Walled *self = walled(solver);
    if (!ceilings_are_known(&self->bounds.ceilings))
        TRY(measure_means(solver));
    TRY(solver->settings->output.series_every == NEVER
            ? walls_step(&self->walls, until)
            : walls_step_with_budget(&self->walls, until, &self->budget));
    resolution_note_step(flow_of(solver), &self->resolution);
    wall_ceilings_raise(&self->bounds, &self->walls);
    return ceilings_are_due(flow_of(solver)) ? measure_means(solver) : OK;
}

static void list_means(const Solver *solver, NamedMeans *means)
{
    list_wall_means(flow_of(solver), &walled(solver)->means, &walled(solver)->budget, means);
}

static Status measure_statistics(Solver *solver, const Sample *sample)
{
    return profiles_measure(&walled(solver)->walls, &walled(solver)->means, sample);
}

static Status each_group(Solver *solver, unsigned extras, GroupAction act, void *context)
{
    Flow *flow = flow_of(solver);
    if (extras & 1U << EXTRA_PRESSURE)
        return FAIL(BAD_INPUT, "pressure is not available between walls");
    TRY(each_field_group(flow, 0, act, context));
    if (!(extras & 1U << EXTRA_VORTICITY))
        return OK;
    FieldGroup group = extra_group(&flow->settings.physics, EXTRA_VORTICITY);
    group.modes = flow->rate;
    TRY(walls_vorticity(&walled(solver)->walls));
    return act(context, &group);
}

static Status visit_fields(Solver *solver, const FieldGroup *group, Visitor visitor, void *context)
{
    return visit_group(flow_of(solver), group, visitor, context);
}

static Status set_fields(Solver *solver, FieldSource source)
{
    walled(solver)->means_step = -1;
    walled(solver)->bounds = wall_ceilings_unknown();
    return walls_set_fields(&walled(solver)->walls, source);
}

static Status set_force(Solver *solver, FieldSource source)
{
    walled(solver)->means_step = -1;
    return walls_set_added_force(&walled(solver)->walls, source);
}

static void list_contents(Solver *solver, CheckpointContents *contents)
{
    Walled *self = walled(solver);
    Flow *flow = flow_of(solver);
    const Physics *physics = &flow->settings.physics;
    const Array by_field = {REAL_VALUES, DOUBLE, 1, {field_count(physics)}};
    contents_begin(contents, &flow->modes, &flow->now);
    contents_add_integer(contents, "walls", &self->mark);
    contents_add_array(contents, "residuals", by_field, self->budget.residuals);
    contents_add_real(contents, "shortest_audit", &self->budget.shortest_step);
    if (flow->settings.forcing.kind == FILE_FORCE)
        contents_add_integer(contents, "force/fingerprint", &flow->force.fingerprint);
    list_state(flow, contents);
}

const SolverOps walls_solver = {
    .bytes = bytes,
    .check = check,
    .list_statistics = list_statistics,
    .check_inputs = force_check,
    .check_start = start_check,
    .create = create,
    .destroy = destroy,
    .start = start,
    .resume = resume,
    .step = step,
    .measure_means = measure_means,
    .list_means = list_means,
    .measure_statistics = measure_statistics,
    .each_field_group = each_group,
    .visit_fields = visit_fields,
    .set_fields = set_fields,
    .set_force = set_force,
    .list_contents = list_contents,
};
