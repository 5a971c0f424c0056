#include "solver/particles/quantities.h"

#include "solver/particles/family.h"

#include <stdio.h>
#include <string.h>

ParticleQuantity particle_quantity(const Grid *grid, const char *name, int64_t count, int order)
{
    ParticleQuantity quantity = {.array = particle_array(grid, count, order)};
    snprintf(quantity.name, sizeof quantity.name, "%s", name);
    return quantity;
}

int list_quantities(const FlowSettings *settings, const ParticleFamily *family, int64_t count,
                    ParticleQuantity *quantities)
{
    const Grid *grid = &settings->grid;
    const Physics *physics = &settings->physics;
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
        if (!family_records(family, extra_word(extra)))
            continue;
        const FieldGroup group = extra_group(physics, extra);
        for (int i = 0; i < group.count; i++)
            *next++ = particle_quantity(grid, group.names[i], count, 0);
    }
    return (int)(next - quantities);
}
