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

static const Quantity *look_up(const Sample *sample, const char *prefix, const char *suffix)
{
    char name[QUANTITY_NAME_SIZE];
    snprintf(name, sizeof name, "%s%s", prefix, suffix);
    for (int i = 0; i < sample->count; i++)
        if (strcmp(sample->quantities[i].name, name) == 0)
            return &sample->quantities[i];
    return NULL;
}

static const Quantity *find(const Sample *sample, const char *prefix, const char *suffix)
{
    const Quantity *quantity = look_up(sample, prefix, suffix);
    assert(quantity);
    return quantity;
}

bool sample_has(const Sample *sample, const char *prefix, const char *suffix)
{
    return look_up(sample, prefix, suffix);
}

void sample_add_along(Sample *sample, const char *prefix, const char *suffix, Axes axes)
{
    Shape shape = {0};
    for (int axis = 0; axis < QUANTITY_AXES && axes.names[axis]; axis++) {
        const Quantity *along = find(sample, axes.names[axis], "");
        shape.n[axis] = along->size;
        axes.names[axis] = along->name;
    }
    sample_add(sample, prefix, suffix, shape);
    sample->quantities[sample->count - 1].axes = axes;
}

int64_t sample_offset(const Sample *sample, const char *prefix, const char *suffix)
{
    return find(sample, prefix, suffix)->offset;
}

double *sample_values(const Sample *sample, const char *prefix, const char *suffix)
{
    return sample->values + sample_offset(sample, prefix, suffix);
}

void sample_space_evenly(const Sample *sample, const char *name, double first, double step)
{
    const Quantity *axis = find(sample, name, "");
    for (int64_t i = 0; i < axis->size; i++)
        sample->values[axis->offset + i] = first + (double)i * step;
}
