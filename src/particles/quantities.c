#include "particles/quantities.h"

#include "particles/placing.h"

#include <stdio.h>
#include <string.h>

ParticleQuantity particle_quantity(const Grid *grid, const char *name, int64_t count, int order)
{
    ParticleQuantity quantity = {.array = particle_array(grid, count, order)};
    snprintf(quantity.name, sizeof quantity.name, "%s", name);
    return quantity;
}

int list_quantities(const Case *settings, const ParticleFamily *family, int64_t count,
                    ParticleQuantity *quantities)
{
    const Grid *grid = &settings->flow.grid;
    const Physics *physics = &settings->flow.physics;
    ParticleQuantity *next = quantities;
    *next++ = particle_quantity(grid, "position", count, 1);
    *next++ = particle_quantity(grid, "velocity", count, 1);
    *next++ = particle_quantity(grid, "fluid_velocity", count, 1);
    for (int i = 0; i < family->record.count; i++) {
        const char *name = family->record.names[i];
        if (strcmp(name, "acceleration") == 0)
            *next++ = particle_quantity(grid, name, count, 1);
        else if (strcmp(name, "gradient") == 0)
            *next++ = particle_quantity(grid, name, count, 2);
        else if (field_named(physics, name) >= 0)
            *next++ = particle_quantity(grid, name, count, 0);
    }
    for (int extra = 0; extra < EXTRA_COUNT; extra++) {
        if (!family_records(family, case_word("output.fields_extra", extra)))
            continue;
        const FieldGroup group = extra_group(physics, extra);
        for (int i = 0; i < group.count; i++)
            *next++ = particle_quantity(grid, group.names[i], count, 0);
    }
    return (int)(next - quantities);
}

double particle_file_bytes(const Case *settings, const ParticleFamily *family)
{
    const int64_t total = family_total_or_zero(&settings->flow.grid, family);
    ParticleQuantity quantities[MAX_PARTICLE_QUANTITIES];
    const int count = list_quantities(settings, family, total, quantities);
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
