/* Whorl's stage: in a periodic box. */
#include "bench/parts.h"

#include "base/ranks.h"
#include "bench/profile.h"
#include "particles/particles.h"
#include "start/force.h"

/* No step is longer than the one before: as viscous noise dies out, they would grow without end. */
static Status take_step(void *context)
{
    Flow *flow = context;
    return flow_step(flow, flow->now.steps > 0 ? flow->now.time + flow->now.last_step : INFINITY);
}

/* It reads and writes both registers. With a step of zero, it may be repeated. */
static Status take_middle_stage(void *context)
{
    Flow *flow = context;
    const Stage stage = scheme_stage(flow->settings.scheme, 1, 0);
    TRY(pipeline_products(flow->pipeline, flow->state, NULL));
    return pipeline_update(flow->pipeline, &stage, flow->state, flow->rate);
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

/* Every family is released at once, from its own start. */
static Status release_particles(const Bench *bench, Flow *flow, Particles **particles)
{
    Case settings = *bench->settings;
    settings.initial.kind = INITIAL_NOISE;
    for (int i = 0; i < MAX_PARTICLE_FAMILIES; i++)
        settings.particles[i].from = 0;
    return particles_create(&settings, flow, (Log){0}, particles);
}

static Status time_steps(const Bench *bench, Flow *flow, Measurement *part)
{
    const size_t before = flow->device->allocated;
    Particles *particles = NULL;
    if (bench->flow.shows_velocity)
        TRY(release_particles(bench, flow, &particles));
    part->device_bytes += flow->device->allocated - before;
    Status status = particles_start(particles);
    if (status == OK)
        status = time_warm(flow, take_step, flow, scheme_stage_count(flow->settings.scheme),
                           &part->time);
    particles_destroy(particles);
    return status;
}

static Status check_and_time(const Bench *bench, Flow *flow, Measurement *part, FirstStep *first,
                             Profile *profile)
{
    const Spectra spectra = spectra_of(flow);
    TRY(spectra_fill(site_of(flow), &spectra));
    TRY(flow_advection(flow));
    TRY(check_conservation(site_of(flow), &spectra, &part->check));
    TRY(forcing_start(flow));
    TRY(take_step(flow));
    first->length = flow->now.last_step;
    TRY(take_fingerprint(site_of(flow), &spectra, &first->velocity));

    TRY(time_steps(bench, flow, part));
    const Staged staged = {flow, take_middle_stage, flow, NULL};
    return profile ? take_profile(&staged, part->time.repeats, profile) : OK;
}

Status time_stage(const Bench *bench, Measurement *part, FirstStep *first, Profile *profile)
{
    if (bench->flow.grid.has_walls)
        return time_wall_stage(bench, part, profile);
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
