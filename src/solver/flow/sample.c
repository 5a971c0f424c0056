#include "solver/flow/sample.h"

#include <assert.h>
#include <stdio.h>
#include <string.h>

/* A passive scalar gets a group, so that no name of a user's can clash with another quantity. */
Prefix prefix_of(const Field *field)
{
    if (field->is_solenoidal)
        return field->first == VELOCITY_FIELD ? (Prefix){"energy_"} : (Prefix){"magnetic_"};
    Prefix prefix;
    snprintf(prefix.text, sizeof prefix.text, field->is_passive ? "scalars/%s/" : "%s_",
             field->name);
    return prefix;
}

void sample_add(Sample *sample, const char *prefix, const char *suffix, Shape shape)
{
    assert(sample->count < MAX_QUANTITIES);
    Quantity *quantity = &sample->quantities[sample->count++];
    *quantity = (Quantity){.shape = shape, .offset = sample->width, .size = 1};
    snprintf(quantity->name, sizeof quantity->name, "%s%s", prefix, suffix);
    for (int axis = 0; axis < QUANTITY_AXES; axis++)
        quantity->size *= MAX(shape.n[axis], 1);
    sample->width += quantity->size;
}

void sample_add_axis(Sample *sample, const char *name, int64_t length)
{
    sample_add(sample, name, "", (Shape){{length}});
    sample->quantities[sample->count - 1].is_axis = true;
}

static const Quantity *find(const Sample *sample, const char *prefix, const char *suffix)
{
    char name[QUANTITY_NAME_SIZE];
    snprintf(name, sizeof name, "%s%s", prefix, suffix);
    const Quantity *quantity = sample->quantities;
    while (strcmp(quantity->name, name) != 0) {
        quantity++;
        assert(quantity < sample->quantities + sample->count);
    }
    return quantity;
}

void sample_add_along(Sample *sample, const char *prefix, const char *suffix, Axes axes)
{
    Shape shape = {0};
    for (int axis = 0; axis < QUANTITY_AXES && axes.names[axis]; axis++)
        shape.n[axis] = find(sample, axes.names[axis], "")->size;
    sample_add(sample, prefix, suffix, shape);
    sample->quantities[sample->count - 1].axes = axes;
}

double *sample_values(const Sample *sample, const char *prefix, const char *suffix)
{
    return sample->values + find(sample, prefix, suffix)->offset;
}

void sample_space_evenly(const Sample *sample, const char *name, double first, double step)
{
    const Quantity *axis = find(sample, name, "");
    for (int64_t i = 0; i < axis->size; i++)
        sample->values[axis->offset + i] = first + (double)i * step;
}
