#include "particles/particles.h"

#include "base/ranks.h"
#include "flow/control.h"
#include "particles/placing.h"
#include "particles/sampling.h"

#include <stdlib.h>

struct Particles {
    const Case *settings;
    Flow *flow;
    Log log;
    Venue venue;
    Pool pool;
    int count;
    Family families[MAX_PARTICLE_FAMILIES];
    ParticleSampling moving; /* in the present stage */
};

/* ---- Memory, and checks before any work ---- */

static Venue venue_of(const FlowSettings *flow, int ranks)
{
    return (Venue){.grid = flow->grid, .precision = flow->precision, .ranks = ranks};
}

static void allocate(Particles *particles)
{
    const Case *settings = particles->settings;
    particles->count = particle_family_count(settings->particles);
    for (int i = 0; i < particles->count; i++) {
        const ParticleFamily *family = &settings->particles[i];
        family_open(&particles->families[i], family,
                    family_total_or_zero(&settings->flow.grid, family), &particles->venue,
                    &particles->pool);
    }
}

Bytes particles_bytes(const Case *settings, DeviceKind device, int ranks)
{
    Particles counter = {.settings = settings, .venue = venue_of(&settings->flow, ranks)};
    allocate(&counter);
    if (counter.count == 0 || ranks == 1)
        return counter.pool.bytes;
    const Bytes exchange = exchange_bytes(device, settings->flow.exchange, ranks);
    return (Bytes){counter.pool.bytes.device + exchange.device,
                   counter.pool.bytes.host + exchange.host};
}

static Status check_total(const Grid *grid, const ParticleFamily *family, int ranks)
{
    int64_t total = 0;
    TRY(family_total(grid, family, &total));
    if (divide_up(total, ranks) <= MAX_POINTS_ON_RANK)
        return OK;
    return FAIL(BAD_INPUT,
                "particles.%s: a count of %ld does not fit, since a rank takes at most %d of one "
                "family. Use %ld ranks or more",
                family->name, (long)total, MAX_POINTS_ON_RANK,
                (long)divide_up(total, MAX_POINTS_ON_RANK));
}

Status particles_check_inputs(MPI_Comm comm, const Case *settings)
{
    for (int i = 0; i < particle_family_count(settings->particles); i++)
        TRY(agree(comm,
                  check_total(&settings->flow.grid, &settings->particles[i], rank_count(comm))));
    return OK;
}

static bool is_after(double time, double other)
{
    return time > other && !same_time(time, other);
}

/* The checkpoint that a branch with particles starts from, or NULL. */
static Status open_parent(const Case *settings, Input **parent)
{
    *parent = NULL;
    if (settings->initial.kind != INITIAL_CHECKPOINT || !*settings->particles->name)
        return OK;
    return input_open(settings->initial.path, parent);
}

static bool is_heir(const Case *settings, const Input *parent, const ParticleFamily *family)
{
    double time = 0;
    if (parent && settings->initial.time == TIME_KEEP)
        input_number(parent, "time", &time);
    return parent && !is_after(family->from, time) && family_goes_on(parent, family);
}

Status particles_check_start(MPI_Comm comm, const Case *settings)
{
    const Grid *grid = &settings->flow.grid;
    Input *parent = NULL;
    Status status = agree(comm, open_parent(settings, &parent));
    for (int i = 0; i < particle_family_count(settings->particles) && status == OK; i++) {
        const ParticleFamily *family = &settings->particles[i];
        status = is_heir(settings, parent, family)
                     ? agree(comm, family_check_heir(parent, grid, family))
                     : family_check_file(comm, grid, family);
    }
    input_close(parent);
    return status;
}

/* ---- In the flow's stages ---- */

typedef bool (*Choice)(const Family *family);

static ParticleSampling choose(Particles *particles, Choice is_chosen)
{
    ParticleSampling sampling = {.flow = particles->flow,
                                 .field_count = dimension_count(&particles->venue.grid)};
    for (int i = 0; i < particles->count; i++)
        if (is_chosen(&particles->families[i]))
            sampling.families[sampling.count++] = &particles->families[i];
    return sampling;
}

static bool is_released(const Family *family)
{
    return family->released;
}

static bool is_moving(const Family *family)
{
    return family->released && !family->settings->fixed;
}

static Status before_products(Particles *particles, const double shift[3])
{
    particles->moving = choose(particles, is_moving);
    TRY(sampling_locate(&particles->moving, shift));
    if (particles->moving.count > 0)
        pipeline_show_velocity(particles->flow->pipeline, sampling_take, &particles->moving);
    return OK;
}

static Status after_products(const Particles *particles, int stage)
{
    const Flow *flow = particles->flow;
    TRY(sampling_finish_velocity(&particles->moving));
    for (int i = 0; i < particles->moving.count; i++)
        TRY(family_move(particles->moving.families[i], &flow->scheme, stage, flow->now.last_step));
    return OK;
}

/* A position's error counts in cells. */
static Status find_error(const Particles *particles, double *largest)
{
    const Flow *flow = particles->flow;
    const double tolerance = flow->settings.tolerance;
    double scales[3];
    for (int axis = X; axis <= Z; axis++)
        scales[axis] = inverse_spacing(&flow->modes, axis) / tolerance;
    for (int i = 0; i < particles->moving.count; i++) {
        double error = 0;
        TRY(family_error(particles->moving.families[i], scales, &error));
        *largest = fmax(*largest, error * tolerance);
    }
    return OK;
}

/* `goal`, or a family's `from` if that comes first. */
static double next_release(const Particles *particles, double goal)
{
    for (int i = 0; i < particles->count; i++) {
        const Family *family = &particles->families[i];
        if (!family->released && is_after(goal, family->settings->from))
            goal = family->settings->from;
    }
    return goal;
}

/* A heavy particle starts with the fluid's velocity. */
static Status take_fluid_velocity(Flow *flow, Family *family)
{
    if (!family->velocity)
        return OK;
    TRY(sample_velocity(&(ParticleSampling){.flow = flow, .count = 1, .families = {family}}));
    return device_copy(flow->device, family->velocity, family->fluid_velocity,
                       family->count * dimension_count(&flow->settings.grid) * sizeof(double));
}

static Status release(Particles *particles, Family *family)
{
    family->released = true;
    if (!family->settings->fixed)
        control_restart(particles->flow);
    log_line(particles->log, "particles: released %s (%ld) at t = %g", family->settings->name,
             (long)family->total, particles->flow->now.time);
    return take_fluid_velocity(particles->flow, family);
}

static Status restart(Particles *particles)
{
    for (int i = 0; i < particles->count; i++)
        if (particles->families[i].released)
            TRY(take_fluid_velocity(particles->flow, &particles->families[i]));
    return OK;
}

static Status release_due(Particles *particles)
{
    for (int i = 0; i < particles->count; i++) {
        Family *family = &particles->families[i];
        if (!family->released && !is_after(family->settings->from, particles->flow->now.time))
            TRY(release(particles, family));
    }
    return OK;
}

static Status follow_flow(void *particles, StageEvent *event)
{
    switch (event->moment) {
    case BEFORE_STEP:
        event->until = next_release(particles, event->until);
        return OK;
    case BEFORE_PRODUCTS:
        return before_products(particles, event->shift);
    case AFTER_PRODUCTS:
        return after_products(particles, event->stage);
    case AFTER_STAGES:
        return find_error(particles, &event->error);
    case AFTER_STEP:
        return release_due(particles);
    case NEW_START:
        return restart(particles);
    }
    return OK;
}

/* ---- A launch ---- */

static Status set_up(Particles *particles)
{
    Venue *venue = &particles->venue;
    venue->comm = particles->flow->comm;
    venue->rank = rank_of(venue->comm);
    venue->device = particles->flow->device;
    TRY(particles_check_inputs(venue->comm, particles->settings));
    allocate(particles);
    if (agree(venue->comm, particles->pool.status) != OK)
        return FAIL(BAD_INPUT, "particles: %s", failure_message());
    if (venue->ranks > 1)
        TRY(exchange_create(venue->comm, venue->device, particles->flow->settings.exchange,
                            &venue->exchange));
    particles->flow->callback = (StageCallback){follow_flow, particles};
    return OK;
}

Status particles_create(const Case *settings, Flow *flow, Log log, Particles **particles)
{
    *particles = NULL;
    if (particle_family_count(settings->particles) == 0)
        return OK;
    Particles *made = malloc(sizeof *made);
    if (!made)
        return FAIL(FAILED, "out of host memory");
    *made = (Particles){.settings = settings,
                        .flow = flow,
                        .log = log,
                        .venue = venue_of(&flow->settings, rank_count(flow->comm)),
                        .pool = {.device = flow->device}};
    const Status status = set_up(made);
    if (status == OK)
        *particles = made;
    else
        particles_destroy(made);
    return status;
}

void particles_destroy(Particles *particles)
{
    if (!particles)
        return;
    particles->flow->callback = (StageCallback){0};
    for (int i = 0; i < particles->count; i++)
        interpolator_close(&particles->families[i].interpolator);
    exchange_destroy(particles->venue.exchange);
    pool_release(&particles->pool);
    free(particles);
}

static Status place(const Particles *particles, const Input *parent, Family *family)
{
    if (!is_heir(particles->settings, parent, family->settings))
        return family_place(family, particles->settings->initial.seed);
    log_line(particles->log, "particles: %s go on from %s", family->settings->name,
             input_path(parent));
    return family_inherit(family, parent);
}

Status particles_start(Particles *particles)
{
    if (!particles)
        return OK;
    Input *parent = NULL;
    Status status = open_parent(particles->settings, &parent);
    for (int i = 0; i < particles->count && status == OK; i++)
        status = place(particles, parent, &particles->families[i]);
    input_close(parent);
    TRY(agree(particles->venue.comm, status));
    return release_due(particles);
}

void particles_list_contents(Particles *particles, CheckpointContents *contents)
{
    for (int i = 0; particles && i < particles->count; i++) {
        Family *family = &particles->families[i];
        const Array array = particle_array(&particles->venue.grid, family->total, 1);
        contents_add_integer(contents, checkpoint_name(family->settings, "released").text,
                             &family->released);
        contents_add_rows(contents, checkpoint_name(family->settings, "position").text, array,
                          family_rows(family, family->position));
        if (family->velocity)
            contents_add_rows(contents, checkpoint_name(family->settings, "velocity").text, array,
                              family_rows(family, family->velocity));
    }
}

Status particles_each_quantity(Particles *particles, QuantityAction act, void *context)
{
    if (!particles)
        return OK;
    ParticleSampling released = choose(particles, is_released);
    return released.count > 0 ? sample_quantities(&released, act, context) : OK;
}
