#include "spectral/equations/physics.h"

#include <math.h>
#include <string.h>

int component_count(const Physics *physics)
{
    return physics->is_2d ? 2 : 3;
}

int magnetic_field(const Physics *physics)
{
    return VELOCITY_FIELD + component_count(physics);
}

int buoyancy_field(const Physics *physics)
{
    return magnetic_field(physics) + (physics->magnetic.present ? component_count(physics) : 0);
}

int scalar_field(const Physics *physics, int scalar)
{
    return buoyancy_field(physics) + physics->buoyancy.present + scalar;
}

int field_count(const Physics *physics)
{
    return scalar_field(physics, physics->scalar_count);
}

const char *field_name(const Physics *physics, int field)
{
    static const char *const components[2][3] = {{"u", "v", "w"}, {"bx", "by", "bz"}};
    if (field < buoyancy_field(physics))
        return components[field / component_count(physics)][field % component_count(physics)];
    const int scalar = field - scalar_field(physics, 0);
    return scalar < 0 ? "buoyancy" : physics->scalars[scalar].name;
}

double wave_frequency(const Physics *physics)
{
    const double *rotation = physics->rotation;
    const double inertial = 2 * hypot(hypot(rotation[0], rotation[1]), rotation[2]);
    return hypot(inertial, physics->buoyancy.present ? physics->buoyancy.frequency : 0);
}

int field_named(const Physics *physics, const char *name)
{
    for (int field = 0; field < field_count(physics); field++)
        if (strcmp(field_name(physics, field), name) == 0)
            return field;
    return -1;
}
