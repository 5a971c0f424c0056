/* Whorl's stage. */
#include "solver/flow/evaluate.h"
#include "tools/bench/parts.h"

#include "platform/base/ranks.h"
#include "run/start/force.h"
#include "run/start/particles.h"
#include "solver/chebyshev/means.h"
#include "solver/chebyshev/start.h"
#include "tools/bench/profile.h"

static Status take_step(void *flow)
{
    return flow_step(flow, INFINITY);
}

static Status read_force(const Bench *bench, Flow *flow)
{
    if (!is_prescribed(&bench->flow.forcing))
        return OK;
    Start start = {.settings = bench->settings, .flow = flow};
    TRY(force_check(bench->comm, bench->settings));
    TRY(report_create(bench->comm, bench->device, &start.report));
    const Status status = start_force(&start);
    report_destroy(start.report);
    return status;
}

static Status time_steps(Flow *flow, Measurement *part)
{
    return time_warm(flow, take_step, flow, scheme_stage_count(flow->settings.scheme), &part->time);
}

static Status time_with_particles(const Bench *bench, Flow *flow, Measurement *part)
{
    /* Every family is released at once, from its own start. */
    Case settings = *bench->settings;
    settings.initial.kind = INITIAL_NOISE;
    for (int i = 0; i < MAX_PARTICLE_FAMILIES; i++)
        settings.particles[i].from = 0;
    const size_t before = flow->device->allocated;
    Particles *particles = NULL;
    TRY(particles_create(&settings, flow, &particles));
    part->device_bytes += flow->device->allocated - before;
    Status status = particles_start(&settings, particles);
    if (status == OK)
        status = time_steps(flow, part);
    particles_destroy(particles);
    return status;
}

static Status start_in_box(Flow *flow, Measurement *part, FirstStep *first)
{
    const Spectra spectra = spectra_of(flow);
    TRY(spectra_fill(site_of(flow), &spectra));
    TRY(flow_advection(flow));
    TRY(check_conservation(site_of(flow), &spectra, &part->check));
    TRY(flow->basis->start_forces(flow));
    TRY(flow_fix_step(flow));
    /* No CFL number says what a case's own terms make of noise, and a stage takes as long anyway.
     */
    if (physics_is_typed(&flow->settings.physics))
        flow->settings.step = fmin(flow->settings.step, 1) * 0x1p-40;
    TRY(take_step(flow));
    first->length = flow->now.last_step;
    return take_fingerprint(site_of(flow), &spectra, &first->velocity);
}

static Status start_between_walls(Flow *flow)
{
    TRY(walls_start_laminar(flow));
    TRY(walls_add_noise(flow, 1, 0));
    TRY(flow_fix_step(flow));
    return take_step(flow);
}

/* After the timed steps: the largest coefficient of div u, over the speed and the grid's spacing.
 * It is NaN if the flow has blown up. */
static Status check_divergence(Flow *flow, Accuracy *check)
{
    WallMeans means;
    TRY(walls_means(flow, &means));
    double cells = 0;
    for (int axis = X; axis <= Z; axis++)
        cells += inverse_spacing(&flow->modes, axis);
    const double speed = sqrt(2 * means.budgets[VELOCITY_FIELD].amount);
    *check = (Accuracy){.error = means.divergence / (speed * cells),
                        .bound = transform_bound(&flow->settings.grid, flow->settings.precision)};
    return OK;
}

static Status check_and_time(const Bench *bench, Flow *flow, Measurement *part, FirstStep *first,
                             Profile *profile)
{
    const bool has_walls = flow->modes.grid.has_walls;
    TRY(has_walls ? start_between_walls(flow) : start_in_box(flow, part, first));
    TRY(bench->flow.shows_velocity ? time_with_particles(bench, flow, part)
                                   : time_steps(flow, part));
    if (has_walls)
        TRY(check_divergence(flow, &part->check));
    return profile ? take_profile(flow, part->time.repeats, profile) : OK;
}

Status time_stage(const Bench *bench, Measurement *part, FirstStep *first, Profile *profile)
{
    Device *device = bench->device;
    TRY(bench_fits(bench, flow_bytes(&bench->flow, device->kind, rank_count(bench->comm)).device));
    const size_t before = device->allocated;
    Flow *flow = NULL;
    TRY(flow_create(bench->comm, device, &bench->flow, &flow));
    Status status = read_force(bench, flow);
    part->device_bytes = device->allocated - before;
    if (status == OK)
        status = check_and_time(bench, flow, part, first, profile);
    flow_destroy(flow);
    return status;
}
