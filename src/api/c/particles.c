#include "api/c/particles.h"

#include "platform/base/ranks.h"

#include <string.h>

Status find_family(Particles *particles, const char *name, Family **family)
{
    for (int i = 0; name && particles && i < particles->count; i++) {
        *family = &particles->families[i];
        if (strcmp((*family)->settings->name, name) == 0)
            return OK;
    }
    return FAIL(BAD_INPUT, "this flow has no family of particles named %.100s",
                name ? name : "NULL");
}

bool family_quantity(const Flow *flow, const Family *family, int index, ParticleQuantity *quantity)
{
    ParticleQuantity all[MAX_PARTICLE_QUANTITIES];
    if (index < 0 ||
        index >= list_quantities(&flow->settings, family->settings, family->count, all))
        return false;
    *quantity = all[index];
    return true;
}

typedef struct {
    const Flow *flow;
    Family *family;
    ParticleQuantity quantity; /* of this rank's particles */
    double *values;
} Wanted;

static Status find_quantity(const char *name, Wanted *wanted)
{
    const ParticleFamily *family = wanted->family->settings;
    if (!name || (!wanted->values && wanted->family->count > 0))
        return FAIL(BAD_INPUT, "the quantity's name, or its array, is NULL");
    if (!wanted->family->released)
        return FAIL(BAD_INPUT, "the particles %s are not released until t = %g", family->name,
                    family->from);
    for (int i = 0; family_quantity(wanted->flow, wanted->family, i, &wanted->quantity); i++)
        if (strcmp(wanted->quantity.name, name) == 0)
            return OK;
    return FAIL(BAD_INPUT, "the particles %s do not record %.100s", family->name, name);
}

/* It stops the sampling, to spare the passes for the quantities after this one. */
static Status copy_wanted(void *context, const ParticleFamily *family,
                          const ParticleQuantity *quantity, Part rows)
{
    (void)family;
    const Wanted *wanted = context;
    if (strcmp(quantity->name, wanted->quantity.name) != 0)
        return OK;
    if (rows.count > 0)
        TRY(device_copy(wanted->flow->device, wanted->values, rows.values,
                        array_values(&wanted->quantity.array) * sizeof(double)));
    TRY(device_wait(wanted->flow->device));
    return STOPPED;
}

Status particles_get(Flow *flow, Particles *particles, const char *family, const char *name,
                     double *values) // NOLINT(readability-non-const-parameter): it is written
{
    Wanted wanted = {.flow = flow, .values = values};
    Status status = find_family(particles, family, &wanted.family);
    TRY(agree(flow->comm, status == OK ? find_quantity(name, &wanted) : status));
    if (!is_alike(flow->comm, file_path("%s/%s", family, name).text))
        return FAIL(BAD_INPUT, "the ranks name different quantities of the particles");
    ParticleSampling one = {.flow = flow, .count = 1, .families = {wanted.family}};
    status = sample_quantities(&one, copy_wanted, &wanted);
    return agree(flow->comm, status == STOPPED ? OK : status);
}
