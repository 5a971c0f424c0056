#include "solver/statistics/families.h"

#include <stdio.h>

Families families_of(const Physics *physics)
{
    const int components = component_count(physics);
    Families families = {1, {{"energy_", VELOCITY_FIELD, components, false}}};
    if (physics->magnetic.present)
        families.at[families.count++] =
            (FieldFamily){"magnetic_", magnetic_field(physics), components, false};
    if (physics->buoyancy.present)
        families.at[families.count++] =
            (FieldFamily){"buoyancy_", buoyancy_field(physics), 1, false};
    for (int i = 0; i < physics->scalar_count; i++) {
        FieldFamily *family = &families.at[families.count++];
        *family = (FieldFamily){.field = scalar_field(physics, i), .count = 1, .is_passive = true};
        /* A group each, so that no name of a user's can clash with another quantity. */
        snprintf(family->prefix, sizeof family->prefix, "scalars/%s/", physics->scalars[i].name);
    }
    return families;
}
