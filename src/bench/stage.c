/* Whorl's stage: in whole steps, pass by pass, and with and without its exchange hidden. */
#include "bench/parts.h"

#include "base/ranks.h"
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

static Status exchange_alone(void *flow)
{
    return pipeline_exchange_only(((Flow *)flow)->pipeline);
}

static Status time_warm(Flow *flow, Status (*run)(void *), int units, Timing *timing)
{
    const Work work = {flow->comm, flow->device, NULL, run, flow, units, .is_warm = true};
    return time_work(&work, timing);
}

static Status sample_passes(Flow *flow, Stopwatch *stopwatch, int repeats, Timing *passes)
{
    double seconds[PASS_COUNT][MOST_REPEATS];
    for (int repeat = 0; repeat < repeats; repeat++) {
        TRY(take_middle_stage(flow));
        TRY(stopwatch_read(stopwatch));
        for (int pass = 0; pass < PASS_COUNT; pass++) {
            seconds[pass][repeat] = stopwatch->seconds[pass];
            stopwatch->seconds[pass] = 0;
        }
    }
    for (int pass = 0; pass < PASS_COUNT; pass++)
        passes[pass] = timing_of(seconds[pass], repeats);
    return OK;
}

static Status time_passes(Flow *flow, int repeats, Timing *passes)
{
    Stopwatch stopwatch = {.device = flow->device};
    pipeline_time_passes(flow->pipeline, &stopwatch);
    const Status status = sample_passes(flow, &stopwatch, repeats, passes);
    pipeline_time_passes(flow->pipeline, NULL);
    stopwatch_close(&stopwatch);
    return status;
}

static Status time_exchange(Flow *flow, Profile *profile)
{
    profile->exchange = pipeline_exchange(flow->pipeline);
    const size_t before = pipeline_bytes_sent(flow->pipeline);
    TRY(time_warm(flow, take_middle_stage, 1, &profile->with_overlap));
    const int64_t sent =
        (int64_t)(pipeline_bytes_sent(flow->pipeline) - before) / profile->with_overlap.repeats;
    MPI_Allreduce(&sent, &profile->bytes_sent, 1, MPI_INT64_T, MPI_SUM, flow->comm);

    pipeline_set_overlap(flow->pipeline, false);
    TRY(time_warm(flow, take_middle_stage, 1, &profile->without_overlap));
    pipeline_set_overlap(flow->pipeline, true);
    return time_warm(flow, exchange_alone, 1, &profile->exchange_alone);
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
static Status time_steps(const Bench *bench, Flow *flow, Measurement *part)
{
    Case settings = *bench->settings;
    settings.initial.kind = INITIAL_NOISE;
    for (int i = 0; i < MAX_PARTICLE_FAMILIES; i++)
        settings.particles[i].from = 0;
    const size_t before = flow->device->allocated;
    Particles *particles = NULL;
    if (bench->flow.shows_velocity)
        TRY(particles_create(&settings, flow, (Log){0}, &particles));
    part->device_bytes += flow->device->allocated - before;
    Status status = particles_start(particles);
    if (status == OK)
        status = time_warm(flow, take_step, scheme_stage_count(flow->settings.scheme), &part->time);
    particles_destroy(particles);
    return status;
}

static Status check_and_time(const Bench *bench, Flow *flow, Measurement *part, FirstStep *first, Profile *profile)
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
    if (!profile)
        return OK;
    profile->path = pipeline_path(flow->pipeline);
    TRY(time_passes(flow, part->time.repeats, profile->passes));
    return rank_count(flow->comm) > 1 ? time_exchange(flow, profile) : OK;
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
