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

Names recorded_numbers(const Physics *physics, const ParticleFamily *family)
{
    Names listed = {0};
    for (int i = 0; i < family->record.count; i++)
        if (!is_motion(family->record.at[i]))
            names_add(&listed, family->record.at[i]);
    Names numbers = {0};
    add_datasets(&numbers, physics, &listed);
    return numbers;
}

int list_quantities(const FlowSettings *settings, const ParticleFamily *family, int64_t count,
                    ParticleQuantity *quantities)
{
    const Grid *grid = &settings->grid;
    ParticleQuantity *next = quantities;
    *next++ = particle_quantity(grid, "position", count, 1);
    *next++ = particle_quantity(grid, "velocity", count, 1);
    *next++ = particle_quantity(grid, "fluid_velocity", count, 1);
    if (names_have(&family->record, "acceleration"))
        *next++ = particle_quantity(grid, "acceleration", count, 1);
    if (names_have(&family->record, "gradient"))
        *next++ = particle_quantity(grid, "gradient", count, 2);
    const Names numbers = recorded_numbers(&settings->physics, family);
    for (int i = 0; i < numbers.count; i++)
        *next++ = particle_quantity(grid, numbers.at[i], count, 0);
    return (int)(next - quantities);
}
