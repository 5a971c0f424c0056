#include "solver/particles/sampling.h"

#include "solver/fourier/tendency.h"
#include "solver/statistics/derived.h"

#include <string.h>

static int dimensions(const ParticleSampling *sampling)
{
    return dimension_count(&sampling->flow->settings.grid);
}

Status sampling_locate(const ParticleSampling *sampling, const double shift[3])
{
    for (int i = 0; i < sampling->count; i++) {
        Family *family = sampling->families[i];
        TRY(interpolator_locate(&family->interpolator, family->position, shift));
    }
    return OK;
}

Status sampling_take(void *sampling, const Batch *batch)
{
    const ParticleSampling *all = sampling;
    for (int i = 0; i < all->count; i++)
        TRY(interpolator_take(&all->families[i]->interpolator, batch, all->field_count));
    return OK;
}

Status sampling_finish_velocity(const ParticleSampling *sampling)
{
    const int count = dimensions(sampling);
    for (int i = 0; i < sampling->count; i++) {
        Family *family = sampling->families[i];
        TRY(interpolator_finish(&family->interpolator, count, family->fluid_velocity, count));
    }
    return OK;
}

static Status pass_over_planes(ParticleSampling *sampling, const void *modes, int field_count)
{
    sampling->field_count = field_count;
    const PlaneLoop loop = {
        .from = modes, .from_count = field_count, .callback = sampling_take, .context = sampling};
    return pipeline_each_plane(sampling->flow->pipeline, &loop);
}

Status sample_velocity(ParticleSampling *sampling)
{
    TRY(sampling_locate(sampling, (const double[3]){0}));
    TRY(pass_over_planes(sampling, sampling->flow->state, dimensions(sampling)));
    return sampling_finish_velocity(sampling);
}

/* ---- What a file holds ---- */

typedef struct {
    const ParticleSampling *all;
    QuantityAction act;
    void *context;
} Recording;

static Status record(const Recording *recording, const Family *family, const char *name, int order,
                     double *values)
{
    const ParticleQuantity quantity =
        particle_quantity(&family->context->grid, name, family->total, order);
    return recording->act(recording->context, family->settings, &quantity,
                          family_rows(family, values));
}

typedef bool (*Wish)(const Family *family, const char *name);

static ParticleSampling those_that(const Recording *recording, Wish wishes, const char *name)
{
    ParticleSampling some = {.flow = recording->all->flow};
    for (int i = 0; i < recording->all->count; i++)
        if (wishes(recording->all->families[i], name))
            some.families[some.count++] = recording->all->families[i];
    return some;
}

static bool records(const Family *family, const char *name)
{
    return family_records(family->settings, name);
}

static bool needs_gradient(const Family *family, const char *name)
{
    (void)name;
    return family->gradient != NULL;
}

/* A field of the state or of an extra. Two words of `record` are taken, whatever a scalar's name.
 */
static bool records_field(const Family *family, const char *name)
{
    if (strcmp(name, "acceleration") == 0 || strcmp(name, "gradient") == 0)
        return false;
    return records(family, name);
}

static Status record_motion(const Recording *recording, const Family *family)
{
    TRY(record(recording, family, "position", 1, family->position));
    TRY(record(recording, family, "fluid_velocity", 1, family->fluid_velocity));
    if (!family->settings->fixed)
        return record(recording, family, "velocity", 1,
                      family->velocity ? family->velocity : family->fluid_velocity);
    TRY(device_zero(family->context->device, family->rate,
                    family->count * dimensions(recording->all) * sizeof(double)));
    return record(recording, family, "velocity", 1, family->rate);
}

static Status record_gradients(const Recording *recording)
{
    ParticleSampling some = those_that(recording, needs_gradient, NULL);
    const int count = dimensions(&some);
    for (int64_t axis = X; axis < count && some.count > 0; axis++) {
        TRY(derive_gradient(some.flow, VELOCITY_FIELD + (int)axis));
        TRY(pass_over_planes(&some, some.flow->rate, count));
        for (int i = 0; i < some.count; i++)
            TRY(interpolator_finish(&some.families[i]->interpolator, count,
                                    some.families[i]->gradient + axis * count, count * count));
    }
    some = those_that(recording, records, "gradient");
    for (int i = 0; i < some.count; i++)
        TRY(record(recording, some.families[i], "gradient", 2, some.families[i]->gradient));
    return OK;
}

/* The product u.grad u is formed at the particle, so that the result is the rate at which a
 * tracer's velocity changes, with the part beyond the retained modes. */
static Status record_accelerations(const Recording *recording)
{
    ParticleSampling some = those_that(recording, records, "acceleration");
    const int count = dimensions(&some);
    if (some.count == 0)
        return OK;
    TRY(flow_tendency(some.flow));
    TRY(pass_over_planes(&some, some.flow->rate, count));
    for (int i = 0; i < some.count; i++) {
        Family *family = some.families[i];
        const Advecting advecting = {count, family->fluid_velocity, family->gradient, family->rate};
        TRY(interpolator_finish(&family->interpolator, count, family->rate, count));
        TRY(add_particle_advection(some.flow->device, DOUBLE, family_extent(family), &advecting));
        TRY(record(recording, family, "acceleration", 1, family->rate));
    }
    return OK;
}

static Status record_field(const Recording *recording, ParticleSampling some, const void *modes,
                           const char *name)
{
    if (some.count > 0)
        TRY(pass_over_planes(&some, modes, 1));
    for (int i = 0; i < some.count; i++) {
        Family *family = some.families[i];
        TRY(interpolator_finish(&family->interpolator, 1, family->rate, 1));
        TRY(record(recording, family, name, 0, family->rate));
    }
    return OK;
}

static Status record_extra(const Recording *recording, Extra extra)
{
    const ParticleSampling some = those_that(recording, records, extra_word(extra));
    if (some.count == 0)
        return OK;
    const FieldGroup group = extra_group(&some.flow->settings.physics, extra);
    TRY(derive_extra(some.flow, extra));
    for (int i = 0; i < group.count; i++)
        TRY(record_field(recording, some, flow_field(some.flow, some.flow->rate, i),
                         group.names[i]));
    return OK;
}

Status sample_quantities(ParticleSampling *sampling, QuantityAction act, void *context)
{
    const Recording recording = {sampling, act, context};
    const Flow *flow = sampling->flow;
    TRY(sample_velocity(sampling));
    for (int i = 0; i < sampling->count; i++)
        TRY(record_motion(&recording, sampling->families[i]));
    TRY(record_gradients(&recording));
    TRY(record_accelerations(&recording));
    for (int field = 0; field < field_count(&flow->settings.physics); field++) {
        const char *name = field_name(&flow->settings.physics, field);
        TRY(record_field(&recording, those_that(&recording, records_field, name),
                         flow_field(flow, flow->state, field), name));
    }
    for (int extra = 0; extra < EXTRA_COUNT; extra++)
        TRY(record_extra(&recording, extra));
    return OK;
}
