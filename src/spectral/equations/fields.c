#include "spectral/equations/fields.h"

static void add(FieldTable *table, Field field)
{
    const Field *last = &table->at[MAX(table->count - 1, 0)];
    field.first = last->first + last->count;
    table->at[table->count++] = field;
}

static void add_vector(FieldTable *table, const Physics *physics, const char *name,
                       const char *phrase, double diffusivity)
{
    add(table, (Field){.name = name,
                       .phrase = phrase,
                       .count = component_count(physics),
                       .is_solenoidal = true,
                       .diffusivity = diffusivity});
}

static void add_scalar(FieldTable *table, const char *name, bool is_passive, double diffusivity,
                       const double wall_values[2])
{
    add(table, (Field){.name = name,
                       .phrase = name,
                       .count = 1,
                       .is_passive = is_passive,
                       .diffusivity = diffusivity,
                       .wall_values = {wall_values[0], wall_values[1]}});
}

FieldTable field_table(const Physics *physics)
{
    FieldTable table = {0};
    add_vector(&table, physics, "velocity", "the velocity", physics->viscosity);
    if (physics->magnetic.present)
        add_vector(&table, physics, "magnetic_field", "the magnetic field",
                   physics->magnetic.diffusivity);
    if (physics->buoyancy.present)
        add_scalar(&table, "buoyancy", false, physics->buoyancy.diffusivity,
                   physics->buoyancy.wall_values);
    for (const Scalar *scalar = physics->scalars; scalar < physics->scalars + physics->scalar_count;
         scalar++)
        add_scalar(&table, scalar->name, true, scalar->diffusivity, scalar->wall_values);
    return table;
}

const Field *field_with(const FieldTable *table, int component)
{
    const Field *field = table->at;
    while (component >= field->first + field->count)
        field++;
    return field;
}
