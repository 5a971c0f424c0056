#include "run/start/particles.h"

#include "platform/base/ranks.h"
#include "run/start/branch.h"
#include "run/start/placing.h"

static void find_totals(const Case *settings, int64_t totals[MAX_PARTICLE_FAMILIES])
{
    for (int i = 0; i < particle_family_count(settings->particles); i++)
        totals[i] = family_total_or_zero(&settings->flow.grid, &settings->particles[i]);
}

Bytes particles_bytes(const Case *settings, DeviceKind device, int ranks)
{
    int64_t totals[MAX_PARTICLE_FAMILIES] = {0};
    find_totals(settings, totals);
    return particles_memory(&settings->flow, settings->particles, totals, device, ranks);
}

double particle_file_bytes(const Case *settings, const ParticleFamily *family)
{
    const int64_t total = family_total_or_zero(&settings->flow.grid, family);
    ParticleQuantity quantities[MAX_PARTICLE_QUANTITIES];
    const int count = list_quantities(&settings->flow, family, total, quantities);
    int64_t values = total; /* of the scale that counts them */
    for (int i = 0; i < count; i++)
        values += array_values(&quantities[i].array);
    return (double)values * sizeof(double);
}

double particle_checkpoint_bytes(const Case *settings)
{
    const Grid *grid = &settings->flow.grid;
    double vectors = 0;
    for (int i = 0; i < particle_family_count(settings->particles); i++) {
        const ParticleFamily *family = &settings->particles[i];
        vectors += (double)family_total_or_zero(grid, family) * (is_heavy(family) ? 2 : 1);
    }
    return vectors * dimension_count(grid) * sizeof(double);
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

/* The checkpoint that a branch with particles starts from, or NULL. */
static Status open_parent(const Case *settings, Input **parent)
{
    *parent = NULL;
    if (settings->initial.kind != INITIAL_CHECKPOINT || !*settings->particles->name)
        return OK;
    return input_open(settings->initial.path, parent);
}

static bool is_inherited(const Case *settings, const Input *parent, const ParticleFamily *family)
{
    return parent && !is_after(family->from, branch_time(settings, parent)) &&
           family_goes_on(parent, family);
}

Status particles_check_start(MPI_Comm comm, const Case *settings)
{
    const Grid *grid = &settings->flow.grid;
    Input *parent = NULL;
    Status status = agree(comm, open_parent(settings, &parent));
    for (int i = 0; i < particle_family_count(settings->particles) && status == OK; i++) {
        const ParticleFamily *family = &settings->particles[i];
        status = is_inherited(settings, parent, family)
                     ? agree(comm, family_check_inherited(parent, grid, family))
                     : family_check_file(comm, grid, family);
    }
    input_close(parent);
    return status;
}

Status particles_create(const Case *settings, Flow *flow, Particles **particles)
{
    int64_t totals[MAX_PARTICLE_FAMILIES] = {0};
    *particles = NULL;
    TRY(particles_check_inputs(flow->comm, settings));
    find_totals(settings, totals);
    return particles_open(flow, settings->particles, totals, particles);
}

static Status place(const Case *settings, Log log, const Input *parent, Family *family)
{
    if (!is_inherited(settings, parent, family->settings))
        return family_place(family, settings->initial.seed);
    log_line(log, "particles: %s go on from %s", family->settings->name, input_path(parent));
    return family_inherit(family, parent);
}

Status particles_start(const Case *settings, Particles *particles)
{
    if (!particles)
        return OK;
    Input *parent = NULL;
    Status status = open_parent(settings, &parent);
    for (int i = 0; i < particles->count && status == OK; i++)
        status = place(settings, particles->flow->log, parent, &particles->families[i]);
    input_close(parent);
    TRY(agree(particles->context.comm, status));
    return particles_release(particles);
}
